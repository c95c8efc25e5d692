"""What became of a page, and of the documents that it gave way to."""

import re
from itertools import groupby, islice
from operator import itemgetter

from lpdata.pipeline.corpus.search import Record, Search

MOST_CAPTURES = 20  # of one address in one dump
LONGEST_CHAIN = 8  # of documents that each gave way to the next

# What a record's link is called, and the ledger's columns for the id and the dump that it leads to.
_LINKS = {"original": ("duplicate_of", "duplicate_dump"), "replacement": ("replaced_by", "replaced_dump")}


def fates_of(name: str, search: Search) -> list[Record]:
    """Find each capture of a URL, an id or a source id. A record holds its `original` or its `replacement`."""
    records = search.by_ids([name]) if re.fullmatch(r"[0-9a-f]{32}", name) else search.by_urls([name])
    records = sorted(records or search.by_source_ids([name]), key=_order)
    shown = [record for _, own in groupby(records, itemgetter("dump")) for record in islice(own, MOST_CAPTURES)]
    return [_with_links(record, search, LONGEST_CHAIN) for record in shown]


def _with_links(record: Record, search: Search, depth: int) -> Record:
    for link, (id_column, dump_column) in _LINKS.items():
        dump = record.get(dump_column) or record["dump"]
        if not (depth and record.get(id_column) and dump in search.dumps):
            continue
        in_that_dump = Search(search.corpus, {dump: search.dumps[dump]})
        found = [other for other in in_that_dump.by_ids([record[id_column]]) if other != record]
        if found:
            return record | {link: _with_links(min(found, key=_order), search, depth - 1)}
    return record


def _order(record: Record) -> tuple[str, bool, bool]:
    """Within a dump, what was kept comes first, and last what is a copy of a record with the same id."""
    return record["dump"], not record["kept"], record.get("duplicate_of") == record["id"]
