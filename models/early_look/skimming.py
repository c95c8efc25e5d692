"""Skim a page's text out of its bytes without building a tree. The result is rough, but costs a tenth as much."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.extractor.markup import (
    BANG,
    BLANK,
    OPEN,
    SLASH,
    copy,
    find,
    is_letter,
    peek,
    put,
    read_tag,
    skip_blanks,
    step,
)
from lpdata.models.extractor.skipping import find_end_tag, find_tag_end, skip_comment
from lpdata.models.extractor.tags import BLOCK, KINDS, SKIPPED, tag_ids
from lpdata.models.support.text import Bytes, Offsets, Utf8, kernel

SHORTEST_PROSE = 60  # bytes of a line
SURE_PROSE = 200  # such a line counts even in a link or a menu, whose end tag may be missing

_A, _META, _TITLE = tag_ids("a meta title")
_IS_MARGIN = np.isin(np.arange(len(KINDS)), tag_ids("aside footer nav"))
_PROSE, _SCRAPS, _TITLES, _META_TAGS = range(4)
_SNIFFED_BYTES = 1500
_OTHER_SPELLING = r"[\x00\x1b]|(?i:&#(?:\d{5}|x[a-d][0-9a-f]{3});){2}"  # UTF-16, ISO 2022, or Korean as entities


class Skimmed(NamedTuple):
    """Each array has a value for each page. The texts of a page that could not be skimmed are null."""

    prose: pa.StringArray  # the long lines that are not mostly links, outside menus and footers
    scraps: pa.StringArray  # the other lines that are not mostly links
    titles: pa.StringArray
    meta_tags: pa.BinaryArray


def skim(payloads: pa.DictionaryArray) -> Skimmed:
    """Read the pages where they lie in the dictionary. Only well-formed ones in UTF-8 can be skimmed."""
    data, bounds = Utf8.of(payloads.dictionary)
    places = payloads.indices.to_numpy()
    starts = bounds[places]
    ends = bounds[places + 1]
    buffers = np.empty((len(Skimmed._fields), (ends - starts).sum() + 2 * len(places)), np.uint8)
    offsets = np.zeros((len(Skimmed._fields), len(places) + 1), np.int64)
    is_legible = _skim_pages(data, starts, ends, buffers, offsets)
    *texts, meta_tags = (Utf8(*part).to_arrow().view(pa.binary()) for part in zip(buffers, offsets, strict=True))
    for part in texts:
        is_legible &= _is_plain_utf8(part)
    validity = pa.array(is_legible).buffers()[1]
    prose, scraps, titles = (
        pa.Array.from_buffers(pa.string(), len(part), [validity, *part.buffers()[1:]]) for part in texts
    )
    return Skimmed(prose, scraps, titles, meta_tags)


def _is_plain_utf8(texts: pa.BinaryArray) -> NDArray[np.bool_]:
    is_plain = ~pc.match_substring_regex(pc.binary_slice(texts, 0, _SNIFFED_BYTES), _OTHER_SPELLING).to_numpy(False)
    unchecked = texts.view(pa.string())
    for row in range(len(texts)):
        try:
            unchecked.slice(row, 1).validate(full=True)
        except pa.ArrowInvalid:
            is_plain[row] = False
    return is_plain


@kernel
def _skim_pages(data: Bytes, starts: Offsets, ends: Offsets, parts: Bytes, offsets: Offsets) -> NDArray[np.bool_]:
    is_well_formed = np.empty(len(starts), np.bool_)
    sizes = np.zeros(len(parts), np.int64)
    for page in range(len(starts)):
        html = data[starts[page] : ends[page]]
        is_well_formed[page] = _skim(html, parts[_PROSE], parts[_SCRAPS], parts[_TITLES], parts[_META_TAGS], sizes)
        for part in range(len(parts)):
            offsets[part, page + 1] = sizes[part]
    return is_well_formed


@step
def _skim(html: Bytes, prose: Bytes, scraps: Bytes, titles: Bytes, meta_tags: Bytes, sizes: Offsets) -> bool:
    """Each line is written after the prose so far, and stays there only if it proves to be prose.

    The result is false if an element that holds no text never ends, since a parser might find text in it.
    """
    at = 0
    line_end = sizes[_PROSE]
    linked = 0  # bytes of the line
    in_link = False
    margins = 0  # open elements of that kind
    has_title = False
    while at < len(html):
        if peek(html, at) <= BLANK and line_end == sizes[_PROSE]:
            at = skip_blanks(html, at)
        opening = at if peek(html, at) == OPEN else find(html, OPEN, at)
        written = _write(prose, line_end, html, at, opening)
        linked += in_link * (written - line_end)
        line_end = written

        closing = peek(html, opening + 1) == SLASH
        if not is_letter(peek(html, opening + 1 + closing)):
            at = skip_comment(html, opening) if peek(html, opening + 1) == BANG else opening + 1
            continue
        tag, name_end = read_tag(html, opening + 1 + closing)
        at = 1 + find_tag_end(html, name_end)

        if KINDS[tag] & BLOCK:
            _end_line(prose, scraps, sizes, line_end, linked, margins > 0)
            line_end = sizes[_PROSE]
            linked = 0
            if _IS_MARGIN[tag]:
                margins = max(0, margins + 1 - 2 * closing)
        elif tag == _A:
            in_link = not closing
        elif tag == _META:
            sizes[_META_TAGS] = _write(meta_tags, sizes[_META_TAGS], html, name_end, min(at, len(html)))
        elif KINDS[tag] & SKIPPED and not closing and peek(html, at - 2) != SLASH:
            end = find_end_tag(html, at, tag)
            if end >= len(html):
                return False
            if tag == _TITLE and not has_title:
                sizes[_TITLES] = _write(titles, sizes[_TITLES], html, at, end)
                has_title = True
            at = end
    _end_line(prose, scraps, sizes, line_end, linked, margins > 0)
    return True


@step
def _end_line(prose: Bytes, scraps: Bytes, sizes: Offsets, line_end: int, linked: int, in_margin: bool) -> None:
    length = line_end - sizes[_PROSE]
    is_own_text = 2 * linked < length
    if length >= SURE_PROSE or (length >= SHORTEST_PROSE and is_own_text and not in_margin):
        sizes[_PROSE] = put(prose, line_end, BLANK)
    elif is_own_text:
        sizes[_SCRAPS] = put(scraps, copy(scraps, sizes[_SCRAPS], prose, sizes[_PROSE], line_end), BLANK)


@step
def _write(target: Bytes, size: int, source: Bytes, start: int, end: int) -> int:
    """Copy text with only the first byte of each run of white space, and give the target's new size."""
    follows_text = True
    for at in range(start, end):
        byte = source[np.uint64(at)]
        target[np.uint64(size)] = byte
        size += (byte > BLANK) | follows_text
        follows_text = byte > BLANK
    return size
