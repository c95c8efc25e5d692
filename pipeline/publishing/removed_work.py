"""Find and delete the working files that hold a removed page or a copy of it."""

from collections.abc import Collection
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.text import Hashes
from lpdata.pipeline.corpus.lineage import Dumps
from lpdata.pipeline.corpus.search import Search
from lpdata.pipeline.corpus.sorted_files import numbers_of
from lpdata.pipeline.corpus.work_index import WorkIndex
from lpdata.pipeline.publishing.leftovers import dumps_with_work, extracted_files, purge_files
from lpdata.pipeline.publishing.publication import Writer
from lpdata.pipeline.publishing.removal_targets import Targets
from lpdata.pipeline.records.batches import is_null
from lpdata.pipeline.records.ids import hash_texts
from lpdata.stages.base import Mask
from lpdata.stages.support.sites import page_names


def purge_removed(targets: Targets, ids: Collection[str], dumps: Dumps, writer: Writer) -> None:
    """Pass 1 stored texts before line dedup, so the copies of these documents are sought by their ids as well."""
    corpus = writer.corpus
    barred = set(ids)
    files = []
    for dump in dumps_with_work(corpus):
        index = WorkIndex.of(corpus, dump)
        published = {dump: dumps[dump]} if dump in dumps else {}
        copies = index.copies_of(ids) if index else Search(corpus, published).copies_of(ids)
        barred |= copies
        if index and not targets.removals.areas:
            files += index.files_with(_hashes_of(targets, {*ids, *copies}))
        else:
            files += extracted_files(corpus, [dump])
    is_barred = partial(_is_barred, targets, pa.array(barred, pa.string()))
    purge_files(writer, files, is_barred, by_text=len(targets.texts) > 0)


def _hashes_of(targets: Targets, ids: Collection[str]) -> Hashes:
    addresses = numbers_of([*targets.removals.ids, *ids])
    urls = hash_texts(page_names(pa.array(targets.removals.pages, pa.string())))
    return np.concatenate([addresses, urls, targets.texts.bands])


def _is_barred(targets: Targets, ids: pa.Array, records: pa.RecordBatch) -> Mask:
    is_named = ~is_null(targets.removals.naming(records)) | ~is_null(pc.index_in(records["id"], ids))
    return is_named | ~is_null(targets.texts.naming(records["text"])) if len(targets.texts) else is_named
