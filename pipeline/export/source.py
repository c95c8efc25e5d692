"""Find the files that an export reads. Only manifests and a footer for each dump are read on the driver."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.sorted_files import open_stored
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.records.schema import CORPUS
from lpdata.pipeline.report.figures import OTHER, Cell, Holdings

_FROM_FOLDER_NAMES = pa.schema(dict.fromkeys(["language", "domain", "dump"], pa.string()))


class SourceFile(NamedTuple):
    path: str
    dump: str
    cell: int  # the position of its cell among the source's
    rows: int
    has_unmasked_urls: bool  # Format 1 stored URLs with their passwords and e-mail addresses.


@dataclass(frozen=True)
class Source:
    """This is the part of a corpus that has the chosen languages and domains, as it stood when the export began."""

    corpus: Corpus
    revision: str
    dumps: dict[str, str]  # the revision of each
    cells: list[Cell]
    files: list[SourceFile]
    schema: pa.Schema  # of the export
    removed: list[str]
    warnings: list[str]

    @classmethod
    def of(cls, corpus: Corpus, settings: ExportSettings) -> Self:
        if corpus.is_publishing():
            raise LpdataError(
                f"{corpus.root} is being published; wait for that run to end, or run it again if it was interrupted"
            )
        dumps = corpus.require_dumps()
        removed = corpus.removed()
        cells = _chosen_cells(list(Holdings.of(dumps.values()).cells), settings)
        files = list(_files_of(dumps, cells, settings))
        return cls(
            corpus=corpus,
            revision=_revision_of(dumps, removed),
            dumps={name: dump.revision for name, dump in dumps.items()},
            cells=cells,
            files=files,
            schema=_schema_of(corpus, files),
            removed=removed,
            warnings=[
                f"Dump {name} is stale, so it may lack documents. Run it again, and then export again."
                for name, dump in dumps.items()
                if dump.stale
            ],
        )

    @property
    def rows(self) -> int:
        return sum(file.rows for file in self.files)

    @contextmanager
    def open(self, file: SourceFile) -> Iterator[pq.ParquetFile]:
        address = self.corpus.address(file.path)
        with open_stored(self.corpus.storage, address) as opened:
            if opened.metadata.num_rows != file.rows:
                raise LpdataError(f"{address} is not as its manifest describes it; run its dump again")
            yield opened

    def check_unchanged(self) -> None:
        """An export takes no lock on the corpus, which may be read-only, so it checks afterwards instead."""
        corpus = self.corpus
        if corpus.is_publishing() or _revision_of(corpus.dumps(), corpus.removed()) != self.revision:
            raise LpdataError(f"{corpus.root} changed during the export, so nothing was written; export it again")


def _revision_of(dumps: Mapping[str, Summary], removed: Sequence[str]) -> str:
    """A dump's own revision covers its ids, but not its scores or what has left it since."""
    states = {
        name: (dump.revision, dump.fingerprint, {path: file.bytes for path, file in dump.files_of("corpus").items()})
        for name, dump in dumps.items()
    }
    return fingerprint(states, removed)


def _chosen_cells(cells: Sequence[Cell], settings: ExportSettings) -> list[Cell]:
    if not cells:
        raise InputError("the corpus is empty, so there is nothing to export; its report shows what was dropped")
    languages = _chosen("language", settings.languages, {cell.language for cell in cells})
    domains = _chosen("domain", settings.domains, {cell.domain for cell in cells})
    is_other_mixed_in = any(name.rpartition("/")[2] == OTHER for name in settings.mix)
    if not settings.domains and not is_other_mixed_in:
        domains.discard(OTHER)
    chosen = sorted(cell for cell in cells if cell.language in languages and cell.domain in domains)
    if not chosen:
        raise InputError(
            f"the corpus has no document in those languages and domains, only {', '.join(cell.key for cell in cells)}. "
            f"The domain {OTHER} is exported only if you name it"
        )
    return chosen


def _chosen(kind: str, wanted: Sequence[str], present: set[str]) -> set[str]:
    for name in wanted:
        if name not in present:
            raise InputError(f"the corpus has no {kind} {name!r}; choose among {', '.join(sorted(present))}")
    return set(wanted or present)


def _files_of(dumps: Mapping[str, Summary], cells: Sequence[Cell], settings: ExportSettings) -> Iterator[SourceFile]:
    numbers = {cell: number for number, cell in enumerate(cells)}
    for name, dump in sorted(dumps.items()):
        for path, file in sorted(dump.files_of("corpus").items()):
            cell = Cell(file.language or "", file.domain or "")
            if cell not in numbers or not file.rows:
                continue
            if settings.tokens and not file.tokens:
                raise InputError(
                    f"dump {name} has no token counts; give a budget in words, or run it with tokens.tokenizer set"
                )
            yield SourceFile(path, name, numbers[cell], file.rows, has_unmasked_urls=dump.format_version == 1)


def _schema_of(corpus: Corpus, files: Sequence[SourceFile]) -> pa.Schema:
    """An export has today's columns and those of every dump's plugins. They are null where a dump lacks them."""
    schemas = [CORPUS]
    for path in {file.dump: file.path for file in files}.values():
        with open_stored(corpus.storage, corpus.address(path)) as file:
            schemas.append(file.schema_arrow)
    try:
        return pa.unify_schemas([*schemas, _FROM_FOLDER_NAMES]).remove_metadata()
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise InputError(
            f"the dumps disagree on the type of a column; run them with the same plugins: {error}"
        ) from None
