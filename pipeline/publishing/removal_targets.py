"""Find the stored documents that entries of `removed.txt` take out.

A page or an id is looked up, and so are the copies of its text. Only a site or a folder needs every URL to be read.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.fates import LONGEST_CHAIN
from lpdata.pipeline.corpus.format_1_ids import known_capture_ids
from lpdata.pipeline.corpus.index import band_keys
from lpdata.pipeline.corpus.lineage import Dumps
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.search import Record, Search
from lpdata.pipeline.corpus.sorted_files import read_whole
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.publishing.publication import Change
from lpdata.pipeline.publishing.retirement import RETIREMENTS, Retirements, bytes_to_rewrite
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.records.ids import ADDRESS_DIGITS
from lpdata.pipeline.records.schema import NAMES
from lpdata.pipeline.spark import Batches
from lpdata.stages.optout import OptOut
from lpdata.stages.removed import REMOVED, REMOVED_COPY
from lpdata.stages.support.removals import Removals
from lpdata.stages.support.removed_texts import SCHEME, RemovedTexts, sketch_hashes

Named = tuple[str, Record]
"""This is a record, with its text if it is kept, beside the entry that leads to it."""

_DOCUMENTS = pa.schema([*NAMES, ("text", pa.string()), ("dump", pa.string()), ("leads_here", pa.string())])


def find_named(removals: Removals, search: Search) -> list[Named]:
    """Find the records that entries name one by one, with the documents that they are copies of or have replaced."""
    records = search.by_urls(removals.pages)
    entries = removals.naming(pa.RecordBatch.from_pylist(records, NAMES)).to_pylist()
    waiting = {record["id"]: entry for entry, record in zip(entries, records, strict=True) if entry}
    waiting |= {record["id"]: entry for entry, record in search.by_any_ids(removals.ids)}
    found: list[Named] = []
    seen: set[str] = set()
    for step in range(LONGEST_CHAIN):
        entry_of = {one: entry for one, entry in waiting.items() if one and one not in seen}
        seen.update(entry_of)
        reached = [(entry_of[record["id"]], record) for record in search.by_ids(entry_of, with_text=True)]
        found += reached
        # A copy's original may have been revised since, but naming an old version leaves the new one alone.
        onward = _successor if step else itemgetter("duplicate_of")
        waiting = {onward(record): entry for entry, record in reached if not record["kept"]}
    return found + _replaced_by(found, search)


def _replaced_by(named: Sequence[Named], search: Search) -> list[Named]:
    """Find the earlier versions of these records, which would otherwise come back in their place."""
    entry_of = {record["id"]: entry for entry, record in named}
    at_same_addresses = search.by_ids({one[:ADDRESS_DIGITS] for one in entry_of})
    earlier: list[Named] = []
    while more := [
        one for one in at_same_addresses if one["id"] not in entry_of and one.get("replaced_by") in entry_of
    ]:
        entry_of |= {record["id"]: entry_of[record["replaced_by"]] for record in more}
        earlier += [(entry_of[record["id"]], record) for record in more]
    return earlier


def stored_sketches(named: Sequence[Named], dumps: Iterable[Summary], search: Search) -> Iterator[tuple[str, str]]:
    """A record that is not in the corpus has no text, but if it passed the filters its capture has its hashes."""
    entry_of = {record["id"]: entry for entry, record in named}
    for dump in filter(_is_indexed, dumps):
        for captures in search.captures(dump, entry_of):
            captures = captures.filter(
                pc.and_(pc.is_in(captures["id"], pa.array(entry_of, pa.string())), captures["bands"].is_valid())
            )
            entries = [entry_of[one] for one in captures["id"].to_pylist()]
            yield from zip(entries, sketch_hashes(captures["bands"], captures["signature"]), strict=True)


def _is_indexed(dump: Summary) -> bool:
    """Only hashes with the settings of the sketches can be compared with them."""
    return dump.minhash_scheme == SCHEME.scheme


def _successor(record: Record) -> str | None:
    return record["duplicate_of"] or record["replaced_by"]


@dataclass(frozen=True)
class Targets:
    corpus: Corpus
    removals: Removals
    texts: RemovedTexts

    def copies(self, dumps: Dumps) -> list[Named]:
        """Look up the kept copies of the removed texts in the indexes."""
        ids = set(self._sharing_a_band([dump for dump in dumps.values() if _is_indexed(dump)]))
        records = Search(self.corpus, dumps).by_any_ids(ids, with_text=True)
        suspects = [record for _, record in records if record["kept"]]
        entries = self.texts.naming(pa.array([record["text"] for record in suspects], pa.string())).to_pylist()
        return [(entry, record) for entry, record in zip(entries, suspects, strict=True) if entry]

    def retirements(self, found: Sequence[Named], change: Change) -> Retirements:
        """To the documents that were looked up, add those that only a scan can find."""
        dumps = change.dumps.values()
        rows = [record | {"leads_here": entry} for entry, record in found]
        looked_up = self._to_retire(pa.RecordBatch.from_pylist(rows, _DOCUMENTS))

        unindexed = {dump.dump for dump in dumps if len(self.texts) and not _is_indexed(dump)}
        scanned = [dump for dump in dumps if self.removals.areas or dump.dump in unindexed]
        files = [(dump.dump, path, dump.dump in unindexed) for dump in scanned for path in dump.files_of("corpus")]
        counts = Counter(looked_up["dump"].to_pylist())
        size = bytes_to_rewrite(counts, change) + sum(dump.totals("bytes").total() for dump in scanned)
        names = {*counts, *(dump.dump for dump in scanned)}
        return Retirements(partial(self._find, looked_up, files), len(files) + 1, names, size)

    def _sharing_a_band(self, dumps: Sequence[Summary]) -> Iterator[str]:
        keys = np.unique(band_keys(self.texts.bands)).view(np.uint64)
        for dump in dumps:
            with self.corpus.lookup(dump.files_of("index")) as lookup:
                yield from (one for _, rows in lookup.rows(keys) for one in rows["id"].to_pylist())

    def _find(self, looked_up: pa.RecordBatch, files: Sequence[tuple[str, str, bool]], number: int) -> Batches:
        if number == len(files):
            yield looked_up
            return
        dump, path, by_text = files[number]
        columns = [*NAMES.names, *(["text"] if by_text else [])]
        for documents in read_whole(self.corpus.storage, self.corpus.address(path), columns):
            yield self._to_retire(
                conform(with_columns(documents, {"dump": pa.repeat(dump, len(documents))}), _DOCUMENTS)
            )

    def _to_retire(self, documents: pa.RecordBatch) -> pa.RecordBatch:
        named = self.removals.naming(documents)
        entries = pc.coalesce(named, documents["leads_here"], self.texts.naming(documents["text"]))
        columns = {
            "stage": pa.repeat(OptOut.name, len(documents)),
            "rule": pc.if_else(named.is_valid(), REMOVED, REMOVED_COPY),
            "removed_by": entries,
            "frees_copies": pc.is_in(entries, pa.array(self.removals.areas, pa.string())),
        }
        retired = with_columns(documents, columns).filter(entries.is_valid())
        return conform(with_columns(retired, {"capture_id": known_capture_ids(retired)}), RETIREMENTS)
