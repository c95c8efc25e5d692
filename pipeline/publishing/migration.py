"""Bring the dumps of output format 1 into format 2, all in one change.

Ids, texts and scores stay as they are. Files gain the new columns, as nulls, and secrets in URLs and paths are masked.
The index is made anew from the published text, beside the capture files that format 1 lacked.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import pyarrow as pa

from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.provenance import chosen_in
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.format_1_ids import with_capture_ids
from lpdata.pipeline.corpus.index import KEPT, OPTED_OUT, text_marks
from lpdata.pipeline.corpus.manifest import FORMAT_VERSION, StoredFile, Summary
from lpdata.pipeline.corpus.sorted_files import open_stored, read_whole
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.names import mask_column
from lpdata.pipeline.publishing.index_files import IndexFiles
from lpdata.pipeline.publishing.publication import Change, Writer, publish
from lpdata.pipeline.publishing.removal import update_list
from lpdata.pipeline.publishing.retirement import rewrite_file
from lpdata.pipeline.records.batches import conform, equals, with_columns
from lpdata.pipeline.records.schema import CORPUS, LEDGER, extended
from lpdata.pipeline.spark import Batches, Phase
from lpdata.pipeline.spark.tally import Tally
from lpdata.stages.minhash import MinHashSettings, hash_columns
from lpdata.stages.optout import OptOut
from lpdata.stages.pii import mask_urls
from lpdata.stages.removed import REMOVED

_MOST_DOCUMENTS_IN_PROCESS = 200_000
_DOCUMENTS_IN_A_CAPTURE_FILE = 1_000_000
_DOCUMENTS_IN_AN_INDEX_FILE = 200_000


def migrate(writer: Writer) -> None:
    corpus = writer.corpus
    if all(dump.format_version == FORMAT_VERSION for dump in corpus.contents().values()):
        return
    for dump in corpus.storage.folders(corpus.address(layout.WORK)):  # format 1 left unmasked text there
        corpus.storage.delete_folder(corpus.address(layout.work(dump)))
    change = Change(corpus, corpus.dumps())
    schema = _common_schema(change)
    for old in [dump for dump in change.dumps.values() if dump.format_version < FORMAT_VERSION]:
        manifest = _migrated(old, schema, change, writer)
        change.set_dump(manifest, manifest.files)
        insights = change.insights(old.dump)
        for example in (example for examples in insights.examples() for example in examples):
            example.url = mask_urls(pa.array([example.url], pa.string()))[0].as_py()
        change.set_insights(old.dump, insights)
    update_list(corpus)
    publish(change, writer)


def _migrated(old: Summary, schema: pa.Schema, change: Change, writer: Writer) -> Summary:
    corpus = writer.corpus
    scheme = old.minhash_scheme and {name: value for name, value in old.minhash_scheme.items() if name != "version"}
    files = list(old.files_of("corpus", "ledger").items())
    dump = _OldDump(corpus, change.staging, files, schema, MinHashSettings.model_validate(scheme) if scheme else None)
    index = IndexFiles(dump.read_captures, len(files), corpus.storage, change.staging, old.dump)
    jobs = [
        [Phase(f"migrate dump {old.dump}", len(files), dump.rewrite)],
        index.capture_phases(old.kept // _DOCUMENTS_IN_A_CAPTURE_FILE + 1),
        *([index.index_phases(old.kept // _DOCUMENTS_IN_AN_INDEX_FILE + 1)] if scheme else []),
    ]
    runner = writer.engine.runner(is_small=old.kept <= _MOST_DOCUMENTS_IN_PROCESS)
    total = Tally.sum(runner.run(*phases) for phases in jobs)
    update = {
        "format_version": FORMAT_VERSION,
        "migrated": True,
        "files": dict(sorted(total.stored_files.items())),
        "captures_revision": fingerprint(total.capture_sum),
        "changes": chosen_in(old),
        "removals": corpus.removed() if f"{OptOut.name}/{REMOVED}" in old.dropped else [],
    }
    return corpus.with_shards(old).with_masked_names().model_copy(update=update)


@dataclass(frozen=True)
class _OldDump:
    corpus: Corpus
    staging: str
    files: Sequence[tuple[str, StoredFile]]
    schema: pa.Schema
    minhash: MinHashSettings | None

    def rewrite(self, number: int, _: Batches, tally: Tally) -> None:
        path, stored = self.files[number]
        upgrade = partial(_upgraded, self.schema if stored.kind == "corpus" else LEDGER)
        tally.stored_files[path] = rewrite_file(self.corpus, self.staging, path, stored, upgrade)

    def read_captures(self, number: int) -> Batches:
        path, stored = self.files[number]
        for rows in read_whole(self.corpus.storage, self.corpus.address(path)):
            yield with_capture_ids(self._of_documents(rows) if stored.kind == "corpus" else _of_opt_outs(rows))

    def _of_documents(self, documents: pa.RecordBatch) -> pa.RecordBatch:
        marks = text_marks(documents)
        columns = {"state": pa.repeat(KEPT, len(documents)), "text_hash": marks["final_hash"], **marks}
        if self.minhash:
            columns |= hash_columns(documents["text"], self.minhash)
        return with_columns(documents, columns)


def _of_opt_outs(ledger: pa.RecordBatch) -> pa.RecordBatch:
    rows = ledger.filter(equals(ledger["stage"], OptOut.name) & ~equals(ledger["rule"], REMOVED))
    return with_columns(rows, {"state": pa.repeat(OPTED_OUT, len(rows))})


def _upgraded(schema: pa.Schema, rows: pa.RecordBatch) -> pa.RecordBatch:
    masked = {"url": mask_urls(rows["url"]), "source_file": mask_column(rows["source_file"])}
    return conform(with_columns(rows, masked), schema)


def _common_schema(change: Change) -> pa.Schema:
    """Every dump gets the columns that plugins gave to any, for some readers insist on one schema."""
    columns: dict[str, pa.DataType] = {}
    for dump in change.dumps.values():
        for path in islice(dump.files_of("corpus"), 1):
            with open_stored(change.corpus.storage, change.corpus.address(path)) as file:
                columns |= {field.name: field.type for field in file.schema_arrow}
    return extended(CORPUS, columns)
