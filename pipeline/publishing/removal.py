"""Take down pages, sites and documents, and keep the corpus in line with `removed.txt`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.corpus.search import Search
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.corpus.takedowns import RemovalRecord, without_secrets
from lpdata.pipeline.publishing.leftovers import forget_examples
from lpdata.pipeline.publishing.publication import Change, Writer, publish
from lpdata.pipeline.publishing.removal_targets import Named, Targets, find_named, stored_sketches
from lpdata.pipeline.publishing.removed_work import purge_removed
from lpdata.pipeline.publishing.retirement import retire
from lpdata.pipeline.records.batches import is_null
from lpdata.stages.base import Mask
from lpdata.stages.support.removals import Removals, read_entries
from lpdata.stages.support.removed_texts import RemovedTexts, sketch

_QUOTED_PIECE = slice(100, 160)  # of an example's opening, past any line that a copy has put above the text


@dataclass
class Removal:
    dumps: dict[str, Summary]  # as they are afterwards
    documents: Counter[str] = field(default_factory=Counter)  # taken out of each dump
    matched: set[str] = field(default_factory=set)  # the entries that led to any of them by id


def as_entries(names: Sequence[str], source_ids: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """Give the entries that each name stands for.

    A row's own id stands for the ids of the rows that have it now, as another input may use it for another text.
    """
    addresses = [name for name in names if name not in source_ids or name.startswith(("http://", "https://"))]
    entries = {name: [entry] for name, entry in zip(addresses, without_secrets(addresses), strict=True)}
    return {name: [*entries.get(name, ()), *source_ids.get(name, ())] for name in names}


def remove(entries: Iterable[str], writer: Writer) -> Removal:
    """The list is stored first, so any later command that writes finishes the removal."""
    update_list(writer.corpus, entries)
    return apply_removals(writer)


def update_list(corpus: Corpus, entries: Iterable[str] = ()) -> None:
    """Add entries to `removed.txt`, and take the secrets out of lines that the user wrote. Comments stay."""
    address = corpus.address(layout.REMOVED)
    stored = corpus.storage.read(address) if corpus.storage.stat(address) else b""
    as_written = read_entries(stored, address)
    listed = without_secrets(as_written)
    text = stored.decode("utf-8-sig")
    for written, safe in zip(as_written, listed, strict=True):
        if written != safe:
            text = re.sub(rf"(?<!\S){re.escape(written)}(?!\S)", safe.replace("\\", r"\\"), text)
    known = set(listed)
    lines = [*text.splitlines(), *(entry for entry in dict.fromkeys(entries) if entry not in known)]
    if lines != stored.decode("utf-8-sig").splitlines():
        corpus.storage.write(address, "".join(f"{line}\n" for line in lines).encode())


def apply_removals(writer: Writer) -> Removal:
    """Act on the entries of `removed.txt` that are new since the last time, and forget those that were struck out."""
    corpus = writer.corpus
    dumps = corpus.dumps()
    listed = corpus.removed()
    stored = corpus.removal_record()
    record = stored.limited_to(listed)
    applied = set(record.applied)
    pending = Removals(entry for entry in listed if entry not in applied)
    if not pending.entries:
        if record != stored:
            corpus.storage.write(corpus.address(layout.REMOVAL_RECORD), record.model_dump_json().encode())
        return Removal(dumps)

    update_list(corpus)
    change = Change(corpus, dumps)
    search = Search(corpus, change.dumps)
    reached = find_named(pending, search)
    named = [(entry, document) for entry, document in reached if document["kept"]]
    own_sketches = zip((entry for entry, _ in named), sketch(_texts_of(named)), strict=True)
    record = record.with_sketches({*own_sketches, *stored_sketches(reached, change.dumps.values(), search)})
    removed_texts = RemovedTexts(record.limited_to(pending.entries).sketches)
    targets = Targets(corpus, pending, removed_texts)
    found = [*named, *targets.copies(change.dumps)]
    purge_removed(targets, {record["id"] for _, record in (*reached, *found)}, change.dumps, writer)
    documents = retire(targets.retirements(found, change), change, writer.engine)
    forget_examples(change, change.dumps, partial(_is_quoted, pending, _texts_of(found)))
    finished = RemovalRecord(applied=listed, sketches=record.sketches)
    change.set_file(layout.REMOVAL_RECORD, finished.model_dump_json().encode())
    publish(change, writer)
    return Removal(change.dumps, documents, {entry for entry, _ in named})


def _texts_of(documents: Sequence[Named]) -> pa.Array:
    return pa.array([document["text"] for _, document in documents], pa.string())


def _is_quoted(removals: Removals, texts: pa.Array, examples: pa.RecordBatch) -> Mask:
    """An example is too short for MinHash, so a piece of it is looked for in the removed texts."""
    is_named = ~is_null(removals.naming(examples))
    is_of_area = ~is_null(Removals(removals.areas).naming(examples))
    barred = pa.concat_arrays([texts, examples["text"].filter(is_named & ~is_of_area)])
    pieces = (
        text and (text[_QUOTED_PIECE] if len(text) >= _QUOTED_PIECE.stop else text)
        for text in examples["text"].to_pylist()
    )
    quotes = [bool(piece and pc.match_substring(barred, piece).true_count) for piece in pieces]
    return is_named | np.array(quotes, bool)
