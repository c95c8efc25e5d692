"""The `README.md` of an export is a dataset card that Hugging Face's `datasets` reads."""

from typing import Any

import pyarrow as pa

from lpdata.pipeline.export.manifest import ExportManifest
from lpdata.pipeline.report.card import hub_languages
from lpdata.pipeline.report.rendering import render

_FLOAT_NAMES = {pa.float16(): "float16", pa.float32(): "float32", pa.float64(): "float64"}


def render_card(manifest: ExportManifest, schema: pa.Schema) -> str:
    cells = {cell for sizes in manifest.splits.values() for cell in sizes}
    return render(
        "export.md",
        manifest=manifest,
        settings=manifest.settings.model_dump(mode="json", exclude_defaults=True) | {"seed": manifest.settings.seed},
        languages=hub_languages(cell.partition("/")[0] for cell in cells),
        features=_features(schema),
    )


def _features(fields: pa.Schema | pa.StructType) -> list[dict[str, Any]]:
    """JSON has no types, and `datasets` would guess them wrongly for a column whose first values are null."""
    return [{"name": field.name, **_feature(field.type)} for field in fields]


def _feature(kind: pa.DataType) -> dict[str, Any]:
    if pa.types.is_struct(kind):
        return {"struct": _features(kind)}
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return {"list": _feature(kind.value_type)}
    return {"dtype": _FLOAT_NAMES.get(kind, str(kind))}
