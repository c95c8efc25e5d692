"""`removed.txt` lists what the corpus must not hold, and `removed.json` records what has been done about it."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
from pydantic import BaseModel

from lpdata.models.support.errors import InputError
from lpdata.pipeline.records.ids import id_prefix
from lpdata.stages.pii import mask_urls
from lpdata.stages.support.removals import Removals
from lpdata.stages.support.sites import page_names


class RemovalRecord(BaseModel):
    applied: list[str] = []
    """No stored dump holds anything that these entries name."""

    sketches: dict[str, list[str]] = {}
    """These are the hashes of the texts that each entry named, by which their copies are kept out."""

    def limited_to(self, entries: Iterable[str]) -> "RemovalRecord":
        listed = set(entries)
        return RemovalRecord(
            applied=[entry for entry in self.applied if entry in listed],
            sketches={entry: own for entry, own in self.sketches.items() if entry in listed},
        )

    def with_sketches(self, found: Iterable[tuple[str, str]]) -> "RemovalRecord":
        """An entry with a new text has to be applied again, to the copies of that text."""
        new = sorted((entry, sketch) for entry, sketch in found if sketch not in self.sketches.get(entry, ()))
        sketches = {entry: list(own) for entry, own in self.sketches.items()}
        for entry, sketch in new:
            sketches.setdefault(entry, []).append(sketch)
        changed = {entry for entry, _ in new}
        return RemovalRecord(applied=[entry for entry in self.applied if entry not in changed], sketches=sketches)


def without_secrets(entries: Sequence[str]) -> list[str]:
    """Spell entries so that they hold no password or e-mail address. A page that has one is named by its hash."""
    removals = Removals(entries)
    addresses = pa.array([*removals.pages, *removals.areas], pa.string())
    masked = mask_urls(addresses)
    for area in removals.areas:
        if page_names(pa.array([area])) != page_names(mask_urls(pa.array([area]))):
            raise InputError(
                "a folder whose address holds an e-mail address cannot be told from others: name its pages"
            )
    spellings = dict(zip(addresses.to_pylist(), masked.to_pylist(), strict=True))
    names = zip(removals.pages, page_names(addresses).to_pylist(), page_names(masked).to_pylist(), strict=False)
    spellings |= {page: id_prefix(page) for page, name, masked_name in names if name != masked_name}
    return [spellings.get(entry, entry) for entry in entries]
