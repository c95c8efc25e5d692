"""Read what the other dumps have stored about their documents. A task reads each part that it needs once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus.manifest import StoredFile, Summary
from lpdata.pipeline.corpus.sorted_files import Lookup
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.spark import Batches
from lpdata.stages.minhash import MinHashSettings

_FilesByDump = Mapping[str, Mapping[str, StoredFile]]


@dataclass(frozen=True)
class History:
    corpus: Corpus
    captures: _FilesByDump
    indexes: _FilesByDump  # of the dumps whose hashes can be compared with this dump's

    @classmethod
    def of(cls, corpus: Corpus, dumps: Sequence[Summary], minhash: MinHashSettings) -> "History":
        is_compared = minhash.enabled and minhash.scope == "corpus"
        captures = {dump.dump: dump.files_of("captures") for dump in dumps}
        indexes = {
            dump.dump: dump.files_of("index") for dump in dumps if is_compared and dump.minhash_scheme == minhash.scheme
        }
        return cls(corpus, captures, indexes)

    @contextmanager
    def reading(self) -> Iterator["HistoryReader"]:
        with ExitStack() as stack:

            def lookups(files: _FilesByDump) -> dict[str, Lookup]:
                return {
                    dump: stack.enter_context(self.corpus.lookup(own, without=["bands"])) for dump, own in files.items()
                }

            yield HistoryReader(lookups(self.captures), lookups(self.indexes))


@dataclass(frozen=True)
class HistoryReader:
    """Rows come with a column `dump`. The numbers that are asked for must rise from call to call."""

    captures: Mapping[str, Lookup]
    indexes: Mapping[str, Lookup]

    def captures_at(self, addresses: Hashes) -> Batches:
        for dump, lookup in self.captures.items():
            for _, rows in lookup.rows(addresses):
                yield of_dump(rows, dump, self.indexes)

    def documents_with(self, keys: pa.Array) -> Batches:
        for dump, lookup in self.indexes.items():
            for _, rows in lookup.rows(keys.to_numpy().view(np.uint64)):
                yield with_columns(rows, {"dump": pa.repeat(dump, len(rows))})


def of_dump(captures: pa.RecordBatch, dump: str, comparable: Collection[str]) -> pa.RecordBatch:
    """Add the column `dump`. A signature that cannot be compared with this run's becomes null."""
    signatures = captures["signature"] if dump in comparable else pa.nulls(len(captures), pa.binary())
    return with_columns(captures, {"dump": pa.repeat(dump, len(captures)), "signature": signatures})
