"""Delete a barred page's text where it lingers outside the corpus: in working files, and in the report's examples."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from posixpath import dirname

import pyarrow as pa

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.insights import Example
from lpdata.pipeline.corpus.sorted_files import read_whole
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.publishing.publication import Change, Writer
from lpdata.pipeline.records.batches import conform, is_null
from lpdata.pipeline.records.schema import DOCUMENT, NAMES
from lpdata.pipeline.spark import Batches, Phase
from lpdata.pipeline.spark.in_process import MOST_STORED_BYTES
from lpdata.pipeline.spark.tally import Tally
from lpdata.pipeline.storage import Entry
from lpdata.stages.base import Mask

IsBarred = Callable[[pa.RecordBatch], Mask]
"""This gets records with the columns of `NAMES`, and with `text` if that was asked for."""


_FIRST_PASS = "extract-"
_FILES_IN_A_TASK = 64


def purge_work(writer: Writer, dumps: Collection[str], is_barred: IsBarred) -> None:
    purge_files(writer, extracted_files(writer.corpus, dumps), is_barred)


def extracted_files(corpus: Corpus, dumps: Collection[str]) -> list[Entry]:
    entries = (entry for dump in dumps for entry in corpus.storage.list(corpus.address(layout.work(dump))))
    return [entry for entry in entries if _is_extracted(entry.address)]


def purge_files(writer: Writer, files: Sequence[Entry], is_barred: IsBarred, by_text: bool = False) -> None:
    """Delete each of these files of pass 1 that holds a barred text, and all that its dump's later passes have made.

    The other shards stay extracted, so a rerun loses little.
    """
    corpus = writer.corpus
    if not files:
        return
    addresses = [file.address for file in files]
    shares = [addresses[at : at + _FILES_IN_A_TASK] for at in range(0, len(addresses), _FILES_IN_A_TASK)]
    columns = [*NAMES.names, "stage", *(["text"] if by_text else [])]
    runner = writer.engine.runner(is_small=sum(file.size or 0 for file in files) <= MOST_STORED_BYTES)
    found = runner.run(
        Phase("search the working files", len(shares), partial(_search, corpus, shares, columns, is_barred))
    )
    for folder in {dirname(dirname(address)) for address in found.tainted}:
        _delete_results(corpus, folder)
    for address in found.tainted:  # last, so that a crash leaves what leads to the rest
        corpus.storage.delete(address)


def dumps_with_work(corpus: Corpus) -> list[str]:
    """Those that were never finished count too."""
    return corpus.storage.folders(corpus.address(layout.WORK))


def forget_examples(change: Change, dumps: Iterable[str], is_barred: IsBarred) -> None:
    """An example has its page's id and URL, and the opening of its text, but no date."""

    def is_gone(examples: list[Example]) -> list[bool]:
        rows = [example.model_dump(include={"id", "url", "text"}) for example in examples]
        schema = NAMES.append(DOCUMENT.field("text"))
        return is_barred(conform(pa.RecordBatch.from_pylist(rows, schema), schema)).tolist()

    for dump in dumps:
        insights = change.insights(dump)
        before = sum(map(len, insights.examples()))
        insights.forget(is_gone)
        if sum(map(len, insights.examples())) < before:
            change.set_insights(dump, insights)


def _is_extracted(address: str) -> bool:
    return address.endswith(".parquet") and address.rsplit("/", 2)[1].startswith(_FIRST_PASS)


def _search(
    corpus: Corpus,
    shares: Sequence[Sequence[str]],
    columns: Sequence[str],
    is_barred: IsBarred,
    number: int,
    _: Batches,
    tally: Tally,
) -> None:
    for address in shares[number]:
        with_text = (
            records.filter(is_null(records["stage"])) for records in read_whole(corpus.storage, address, columns)
        )
        if any(is_barred(records).any() for records in with_text):
            tally.tainted.add(address)


def _delete_results(corpus: Corpus, dump_folder: str) -> None:
    """Delete the later passes' folders, and the tallies of pass 1, which name pages."""
    storage = corpus.storage
    for name in set(storage.children(dump_folder).folders) - {layout.WORK_INDEX}:
        if not name.startswith(_FIRST_PASS):
            storage.delete_folder(f"{dump_folder}/{name}")
            continue
        for entry in storage.children(f"{dump_folder}/{name}").files:
            if entry.address.endswith(".json"):
                storage.delete(entry.address)
