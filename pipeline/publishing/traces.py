"""Where a removed page's text lingers outside the corpus: in the report's examples, and in working files."""

from concurrent.futures import ThreadPoolExecutor
from itertools import compress, filterfalse
from posixpath import dirname

import pyarrow as pa
import pyarrow.parquet as pq

from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.fates import fates_of, with_originals
from lpdata.pipeline.corpus.insights import Example, Insights
from lpdata.pipeline.corpus.lineage import Dumps
from lpdata.pipeline.corpus.sorted_files import open_stored
from lpdata.pipeline.corpus.store import THREADS, Corpus
from lpdata.stages.duplicates import Duplicates
from lpdata.stages.removed import Removals


def forget_copies(insights: Insights, corpus: Corpus, dumps: Dumps, removals: Removals) -> None:
    """The example of a copy quotes its original too."""

    def copies_removed_page(example: Example) -> bool:
        urls = [fate["url"] for copy in fates_of(example.id or "", corpus, dumps) for fate in with_originals(copy)]
        return bool(removals.cover(pa.array(urls, pa.string())).any())

    for rule, examples in insights.dropped.items():
        if rule.startswith(f"{Duplicates.name}/"):
            examples[:] = filterfalse(copies_removed_page, list(examples))


def purge_work(corpus: Corpus, removals: Removals) -> None:
    """Delete the working files that name a removed page, and the tallies beside them, which quote pages."""

    def is_affected(address: str) -> bool:
        with open_stored(corpus.storage, address) as file:
            return "url" in file.schema_arrow.names and names_any(file, removals)

    files = [entry.address for entry in corpus.storage.list(corpus.address(layout.WORK))]
    tables = [address for address in files if address.endswith(".parquet")]
    with ThreadPoolExecutor(THREADS) as threads:
        affected = list(compress(tables, threads.map(is_affected, tables)))
        folders = set(map(dirname, affected))
        tallies = [address for address in files if address.endswith(".json") and dirname(address) in folders]
        for addresses in tallies, affected:  # in this order, so that a crash leaves what leads to the rest
            list(threads.map(corpus.storage.delete, addresses))


def names_any(file: pq.ParquetFile, removals: Removals) -> bool:
    return any(removals.cover(rows["url"]).any() for rows in file.iter_batches(columns=["url"]))
