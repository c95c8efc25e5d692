"""Which files of a folder are not input. Anything else is read, so that a reader can refuse it by name."""

import logging
import re

from lpdata.pipeline.inputs.readers.file import type_by_name
from lpdata.pipeline.storage import Entry, redact

_CLUTTER = re.compile(
    r"""(^|/)(\.|~\$|(_temporary|_delta_log|_spark_metadata|__MACOSX|__pycache__|lost\+found)/)
    | (^|/)( _SUCCESS | _(common_)?metadata | _(started|committed)_\w+ | thumbs\.db | desktop\.ini | cdx-\d+\.gz
           | (readme|licen[cs]e|copying|checksums?|(md5|sha\d+)sums?)(\.(txt|rst|html|md))?
           | (notice|changelog)(\.rst)? )$
    | ( \.(md5|sha\d+|(md5|sha\d+)sum|crc|sig|asc|idx) | \.(cdxj?|paths)(\.gz)? | _\$folder\$ )$
    | \.(png|jpe?g|gif|webp|svg|ico|css|js|js\.download|woff2?|ttf)$  # what a browser saves beside a page""",
    re.VERBOSE | re.IGNORECASE,
)
_DESCRIPTION = re.compile(r"(/(notice|changelog)\.(txt|html)|\.md)$", re.IGNORECASE)

log = logging.getLogger(__name__)


def is_clutter(path: str) -> bool:
    """`path` lies inside an input folder, and ends in a slash if it is a folder."""
    return bool(_CLUTTER.search(path))


def without_descriptions(files: list[Entry]) -> list[Entry]:
    """Where every other file is an archive or a table, Markdown files and notices only describe those."""
    data = [file for file in files if not _DESCRIPTION.search(file.address)]
    if not data or len(data) == len(files) or any(type_by_name(file.address) for file in data):
        return files
    first = next(file for file in files if _DESCRIPTION.search(file.address))
    log.warning(
        "Left out as notes on the data beside them: %s, and %d more. Name a file as an input to have it read.",
        redact(first.address),
        len(files) - len(data) - 1,
    )
    return data
