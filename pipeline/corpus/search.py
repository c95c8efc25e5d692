"""Find records in the corpus and the ledgers. Files are sorted by id, so an id or a URL takes a row group of each."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus.format_1_ids import old_ids, old_prefixes
from lpdata.pipeline.corpus.manifest import Contents, StoredFile
from lpdata.pipeline.corpus.sorted_files import numbers_of, read_whole
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.pipeline.inputs.names import mask_column
from lpdata.pipeline.records.ids import ADDRESS_DIGITS, id_prefix, mask_source_ids
from lpdata.stages.pii import mask_urls
from lpdata.stages.support.sites import page_names

Record = dict[str, Any]
"""A row of the corpus or of a ledger, with `dump`, `kept` and `file` to say where it stands."""


@dataclass(frozen=True)
class Search:
    corpus: Corpus
    dumps: Mapping[str, Contents]

    def by_ids(self, ids: Collection[str], with_text: bool = False) -> list[Record]:
        """The first half of an id stands for all the ids that begin with it."""
        wanted = pa.array(ids, pa.string())
        numbers = numbers_of(ids)

        def search(dump: Contents) -> Iterator[Record]:
            with self.corpus.lookup(dump.files_of("corpus", "ledger"), () if with_text else ["text"]) as lookup:
                for path, rows in lookup.rows(numbers):
                    prefixes = pc.utf8_slice_codeunits(rows["id"], 0, ADDRESS_DIGITS)
                    is_wanted = pc.or_(pc.is_in(rows["id"], wanted), pc.is_in(prefixes, wanted))
                    yield from self._placed(rows.filter(is_wanted), dump, path)

        return self._in_each_dump(search)

    def by_any_ids(self, ids: Collection[str], with_text: bool = False) -> list[tuple[str, Record]]:
        """A document of format 1 answers to the id that it would get today too. A record comes with its wanted id."""
        wanted = set(ids)
        renamed = dict(self._in_each_dump(lambda dump: old_ids(wanted, dump, self.corpus).items()))
        found = []
        for record in self.by_ids(wanted | renamed.keys(), with_text):
            spellings = [record["id"], renamed.get(record["id"], "")]
            names = [name for one in spellings for name in (one, one[:ADDRESS_DIGITS]) if name in wanted]
            if names:
                found.append((names[0], record))
        return found

    def by_urls(self, urls: Collection[str]) -> list[Record]:
        """A URL may be spelled as it was crawled, or with the placeholders that stand for its secrets in the corpus."""
        written = pa.array([url.encode(errors="replace") for url in urls], pa.string())
        names = pa.concat_arrays([page_names(written), page_names(mask_urls(written))])
        prefixes = {*map(id_prefix, urls), *old_prefixes([*urls, *names.to_pylist()], self.dumps.values())}
        records = [record for _, record in self.by_any_ids(prefixes)]
        if any("[" in url for url in urls):  # the id of a masked address cannot be worked out from it
            found = self._scan("url", lambda stored: pc.is_in(page_names(stored), names), lambda _: True)
            records += self.by_ids(found - {record["id"] for record in records})
        stored_names = page_names(pa.array([record["url"] for record in records], pa.string()))
        is_named = pc.is_in(stored_names, names).to_pylist()
        return [record for record, wanted in zip(records, is_named, strict=True) if wanted]

    def by_source_ids(self, source_ids: Collection[str]) -> list[Record]:
        """This reads one column of the files that have any source id."""
        wanted = set(_by_stored_spelling(source_ids))
        if not wanted:
            return []
        names = pa.array(wanted, pa.string())
        ids = self._scan("source_id", lambda stored: pc.is_in(stored, names), lambda file: file.source_ids > 0)
        return [record for record in self.by_ids(ids) if record.get("source_id") in wanted]

    def ids_by_source_id(self, names: Collection[str]) -> dict[str, list[str]]:
        """Find the names that are some row's own id, each with the ids of those rows."""
        spellings = _by_stored_spelling(names)
        ids: dict[str, list[str]] = {}
        for record in self.by_source_ids(names):
            ids.setdefault(spellings[record["source_id"]], []).append(record["id"])
        return ids

    def copies_of(self, ids: Collection[str]) -> set[str]:
        """Find the ids of the records that were dropped as copies of these. This reads one column of the ledgers."""
        if not ids:
            return set()
        originals = pa.array(ids, pa.string())
        return self._scan(
            "duplicate_of", lambda stored: pc.is_in(stored, originals), lambda file: file.kind == "ledger"
        )

    def captures(self, dump: Contents, ids: Collection[str]) -> Iterator[pa.RecordBatch]:
        """Read a dump's captures at the addresses of these ids."""
        with self.corpus.lookup(dump.files_of("captures")) as lookup:
            yield from (rows for _, rows in lookup.rows(numbers_of(ids)))

    def _scan(
        self, column: str, matches: Callable[[pa.Array], pa.Array], may_hold: Callable[[StoredFile], bool]
    ) -> set[str]:
        def search(dump: Contents) -> Iterator[str]:
            paths = [path for path, file in dump.files_of("corpus", "ledger").items() if may_hold(file)]
            for path in paths:
                for rows in read_whole(self.corpus.storage, self.corpus.address(path), ["id", column]):
                    yield from rows["id"].filter(matches(rows[column])).to_pylist()

        return set(self._in_each_dump(search))

    def _in_each_dump(self, search: Callable[[Contents], Iterable[Any]]) -> list[Any]:
        with ThreadPoolExecutor(THREADS) as threads:
            found = threads.map(lambda dump: list(search(dump)), self.dumps.values())
            return [item for items in found for item in items]

    def _placed(self, rows: pa.RecordBatch, dump: Contents, path: str) -> list[Record]:
        file = dump.files[path]
        place = {"dump": dump.dump, "kept": file.kind == "corpus", "file": self.corpus.address(path)}
        if file.kind == "corpus":
            place |= {"language": file.language, "domain": file.domain}
        return [row | place for row in rows.to_pylist()]


def _by_stored_spelling(source_ids: Collection[str]) -> dict[str, str]:
    """A source id is masked in one way if it is a row's own, and in another if it is a loose file's path."""
    names = pa.array([name.encode(errors="replace") for name in source_ids], pa.string())
    spellings = [*mask_source_ids(names).to_pylist(), *mask_column(names).to_pylist()]
    return dict(zip(spellings, [*source_ids, *source_ids], strict=True))
