"""`work/NAME/keys/` leads a takedown to the working files that may hold its text, so that it need not read the rest."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.index import band_keys
from lpdata.pipeline.corpus.manifest import StoredFile
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.records.ids import hash_texts
from lpdata.pipeline.storage import Entry

WORK_KEYS = pa.schema(
    [
        ("key", pa.int64()),
        ("source", pa.int32()),  # the file that has a text with this address, URL or MinHash band
        ("copy", pa.string()),  # or else the id of a copy that was dropped for the document whose id has this hash
    ]
)


class Catalogue(BaseModel):
    """It is written last, and deleted before a run adds any working file. Paths are within the output folder."""

    sources: list[str]  # all the files of pass 1, of which some may have been deleted since
    files: dict[str, StoredFile]


@dataclass(frozen=True)
class WorkIndex:
    corpus: Corpus
    catalogue: Catalogue

    @classmethod
    def of(cls, corpus: Corpus, dump: str) -> "WorkIndex | None":
        """The user may have deleted any part of `work/`."""
        present = {entry.address for entry in corpus.storage.list(corpus.address(layout.work_index(dump)))}
        address = corpus.address(layout.work_catalogue(dump))
        if address not in present:
            return None
        catalogue = Catalogue.model_validate_json(corpus.storage.read(address))
        return cls(corpus, catalogue) if present.issuperset(map(corpus.address, catalogue.files)) else None

    def files_with(self, hashes: Hashes) -> list[Entry]:
        paths = (self.catalogue.sources[number] for number in set(self._look_up(hashes, "source")))
        entries = (self.corpus.storage.stat(self.corpus.address(path)) for path in sorted(paths))
        return [entry for entry in entries if entry]

    def copies_of(self, ids: Collection[str]) -> set[str]:
        return set(self._look_up(hash_texts(pa.array(ids, pa.string())), "copy"))

    def _look_up(self, hashes: Hashes, column: str) -> Iterator[Any]:
        with self.corpus.lookup(self.catalogue.files) as lookup:
            for _, rows in lookup.rows(np.unique(band_keys(hashes)).view(np.uint64)):
                yield from rows[column].drop_null().to_pylist()
