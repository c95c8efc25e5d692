"""Take down pages, sites and documents, and keep the corpus in line with `removed.txt`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.search import Search
from lpdata.pipeline.corpus.takedowns import RemovalRecord, without_secrets
from lpdata.pipeline.publishing.leftovers import dumps_with_work, forget_examples, purge_work
from lpdata.pipeline.publishing.publication import Change, Writer, publish
from lpdata.pipeline.publishing.removal_targets import Targets, find_named
from lpdata.pipeline.publishing.retirement import retire
from lpdata.pipeline.records.batches import is_null
from lpdata.stages.base import Mask
from lpdata.stages.support.removals import Removals, source_id_entry
from lpdata.stages.support.removed_texts import RemovedTexts, sketch

_QUOTED_PIECE = slice(100, 160)  # of an example's opening, past any line that a copy has put above the text


@dataclass
class Removal:
    documents: Counter[str] = field(default_factory=Counter)  # taken out of each dump
    matched: set[str] = field(default_factory=set)  # the entries that led to any of them by id


def as_entries(names: Sequence[str], source_ids: Mapping[str, str]) -> dict[str, list[str]]:
    """Give the entries that each name stands for. A row's own id means that row, and a page too if it is a URL."""
    addresses = [name for name in names if name not in source_ids or name.startswith(("http://", "https://"))]
    entries = {name: [entry] for name, entry in zip(addresses, without_secrets(addresses), strict=True)}
    return {
        name: entries.get(name, []) + ([source_id_entry(source_ids[name])] if name in source_ids else [])
        for name in names
    }


def remove(entries: Sequence[str], writer: Writer) -> Removal:
    """The list is stored first, so any later command that writes finishes the removal."""
    corpus = writer.corpus
    listed = corpus.removed()
    if not set(entries) <= set(listed):
        lines = "".join(f"{entry}\n" for entry in dict.fromkeys([*listed, *entries]))
        corpus.storage.write(corpus.address(layout.REMOVED), lines.encode())
    return apply_removals(writer)


def apply_removals(writer: Writer) -> Removal:
    """Act on the entries of `removed.txt` that are new since the last time, and forget those that were struck out."""
    corpus = writer.corpus
    listed = corpus.removed()
    stored = corpus.removal_record()
    record = stored.limited_to(listed)
    applied = set(record.applied)
    pending = Removals(entry for entry in listed if entry not in applied)
    if not pending.entries:
        if record != stored:
            corpus.storage.write(corpus.address(layout.REMOVAL_RECORD), record.model_dump_json().encode())
        return Removal()

    change = Change(corpus, corpus.dumps())
    named = find_named(pending, Search(corpus, change.dumps))
    texts = pa.array([document["text"] for _, document in named], pa.string())
    record = record.with_sketches(zip((entry for entry, _ in named), sketch(texts), strict=True))
    removed_texts = RemovedTexts(record.limited_to(pending.entries).sketches)
    targets = Targets(corpus, pending, removed_texts)
    documents = retire(targets.retirements(named, change), change, writer.engine)
    purge_work(writer, dumps_with_work(corpus), targets.bar, by_text=True)
    forget_examples(change, change.dumps, partial(_is_quoted, pending, texts))
    finished = RemovalRecord(applied=listed, sketches=record.sketches)
    change.set_file(layout.REMOVAL_RECORD, finished.model_dump_json().encode())
    publish(change, writer)
    return Removal(documents, {entry for entry, _ in named})


def _is_quoted(removals: Removals, texts: pa.Array, examples: pa.RecordBatch) -> Mask:
    """An example is too short for MinHash, so a piece of it is looked for in the removed texts."""
    pieces = (text and text[_QUOTED_PIECE] for text in examples["text"].to_pylist())
    quotes = [bool(piece and pc.match_substring(texts, piece).true_count) for piece in pieces]
    return ~is_null(removals.naming(examples)) | np.array(quotes, bool)
