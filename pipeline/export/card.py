"""The `README.md` of an export is a dataset card that Hugging Face's `datasets` reads."""

import pyarrow as pa

from lpdata.pipeline.export.manifest import ExportManifest
from lpdata.pipeline.report.card import features_of, hub_languages
from lpdata.pipeline.report.rendering import render


def render_card(manifest: ExportManifest, schema: pa.Schema) -> str:
    cells = {cell for sizes in manifest.splits.values() for cell in sizes}
    return render(
        "export.md",
        manifest=manifest,
        settings=manifest.settings.model_dump(mode="json", exclude_defaults=True) | {"seed": manifest.settings.seed},
        languages=hub_languages(cell.partition("/")[0] for cell in cells),
        features=features_of(schema),  # JSON has no types, and `datasets` would guess them from the first rows.
    )
