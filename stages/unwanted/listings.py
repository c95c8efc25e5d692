"""Find the pages that only point to other pages: archives, search results, teasers, notice boards and dockets."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Mask

OPENING = 1500  # A listing gives itself away within this many characters.
LONGEST_ARCHIVE = 3000  # In bytes. A longer archive prints its posts whole.
FEWEST_TEASERS = 3
LONGEST_TEASER = 800  # in bytes
FEWEST_ENTRIES = 5
LONGEST_ENTRY = 500  # In bytes. A longer row sums up its case, and is worth reading.
LEAST_SHARE_OF_ENTRIES = 0.6

# Arrow and Python read these alike, in lower-case text.
ARCHIVE_HEADING = (
    r"\A(?:#+ )?(?:(?:category|tag|author|monthly|yearly) archives?:|posts tagged |search results? for\b)"
    r"|\A#+ (?:(?:category|tag|month|태그|카테고리|아카이브) ?:|you searched for|.{0,40}검색 ?결과(?:\n| ?[:(\d]))"
)
TEASER_MARK = r"(?:read more|continue reading|더 ?보기|더 ?읽기)[ »›→>.…\]]*\n|\d min read"
TITLE_COLUMN = r"\| (?:title|subject|topic|thread|[a-z/ ]*caption|case (?:name|title)|parties|제 ?목|사건명) \|"

_DATE = re.compile(r"\b\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4}\b|\b[a-z]{3,9}\.? \d\d?, \d{4}\b|\| \d\d-\d\d \|")
_SIGNATURE = "/s/"  # A filing's signatories stand in a table with their titles and dates.


def are_listings(texts: pa.Array) -> Mask:
    openings = pc.ascii_lower(pc.utf8_slice_codeunits(texts, 0, OPENING))
    suspects = pc.match_substring_regex(openings, f"{ARCHIVE_HEADING}|{TEASER_MARK}|{TITLE_COLUMN}")
    found: Mask = suspects.to_numpy(zero_copy_only=False)
    found[found] = [_is_listing(text.lower()) for text in texts.filter(suspects).to_pylist()]
    return found


def _is_listing(text: str) -> bool:
    return _is_archive(text) or _is_teasers(text) or _is_table_of_posts(text)


def _is_archive(text: str) -> bool:
    return re.match(ARCHIVE_HEADING, text) is not None and len(text.encode()) <= LONGEST_ARCHIVE


def _is_teasers(text: str) -> bool:
    """An article may end in teasers, so one long stretch between the marks spares the page."""
    stretches = re.split(TEASER_MARK, f"{text}\n")
    return len(stretches) > FEWEST_TEASERS and all(len(each.encode()) <= LONGEST_TEASER for each in stretches)


def _is_table_of_posts(text: str) -> bool:
    if not re.search(TITLE_COLUMN, text):
        return False
    rows = [line for line in text.splitlines() if line.startswith("|") and _SIGNATURE not in line]
    sizes = [len(row.encode()) for row in rows if _DATE.search(row)]
    entries = [each for each in sizes if each <= LONGEST_ENTRY]
    return len(entries) >= FEWEST_ENTRIES and sum(entries) >= LEAST_SHARE_OF_ENTRIES * len(text.encode())
