"""What each HTML element means to the scanners, in tables that kernels can index."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

NameTable = NDArray[np.int64]

BLOCK = 1  # starts a line
INLINE = 2  # stays in the line; so does any element that is not listed
UNWRAPPED = 4  # its tags are dropped, and its content stays
SKIPPED = 8  # dropped with its content
VOID = 16
SELF_ENDING = 32  # the next of its kind ends it, so it adds nothing to the depth
FORMATTING = 64  # a parser reopens these in each later paragraph, without bound unless they look alike
STYLED = 128  # becomes an anonymous element if its attributes change how its text reads
PICTURE = 256  # takes up room in the line, so it parts the words on either side
FIELD = 512  # of a form; it may show a value

# A model knows an element by its position here, so new elements go at the end.
_KINDS = (
    (BLOCK, "address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer form"),
    (BLOCK, "header hgroup legend main menu nav noscript ol pre section summary table ul"),
    (BLOCK | SELF_ENDING, "body caption dd dt h1 h2 h3 h4 h5 h6 li p td th tr"),
    (BLOCK | VOID, "br hr"),
    (INLINE, "cite label span time"),
    (INLINE | SELF_ENDING, "a button"),
    (INLINE | FORMATTING | STYLED, "b em small strong"),
    (UNWRAPPED | STYLED, "abbr big code font i mark nobr s strike tt u"),
    (UNWRAPPED, "area base basefont bgsound col colgroup frame frameset head html keygen link listing marquee meta"),
    (UNWRAPPED, "noframes param picture plaintext source track wbr xmp"),
    (UNWRAPPED | PICTURE, "embed image img"),
    (UNWRAPPED | PICTURE | FIELD, "input"),
    (SKIPPED, "datalist ix:header noembed script style template title"),
    (SKIPPED | PICTURE, "audio canvas iframe"),
    (SKIPPED | PICTURE | FIELD, "select"),
    (SKIPPED | PICTURE, "svg textarea video"),
    (SKIPPED, "math m:math mml:math"),
    (SELF_ENDING, "tbody tfoot thead"),
    (INLINE, "del ruby sub sup"),
    (INLINE | SELF_ENDING, "rp rt"),
    (SKIPPED | PICTURE, "object"),
    (INLINE, "shown-value"),  # the prescan writes this in place of a form's field
)
NAMES = ("", *(name for _, names in _KINDS for name in names.split()))
KINDS = np.array([INLINE, *(kind for kind, names in _KINDS for _ in names.split())], np.int64)

NAME_MULTIPLIER = 131
NAME_MASK = 2**48 - 1
LOWER_CASE = 0x20
TABLE_SIZE = 1024


def name_hash(name: str) -> int:
    """What `markup.read_name` makes of a tag's or an attribute's name."""
    state = 0
    for byte in name.encode():
        state = (state * NAME_MULTIPLIER + (byte | LOWER_CASE)) & NAME_MASK
    return state


def name_hashes(names: str) -> tuple[int, ...]:
    return tuple(map(name_hash, names.split()))


def tag_ids(names: str) -> tuple[int, ...]:
    return tuple(map(NAMES.index, names.split()))


def by_tag(values: Mapping[str, int]) -> NDArray[np.int64]:
    """An array with a value for each tag's id. Each key lists some tags, and the other tags get 0."""
    array = np.zeros(len(NAMES), np.int64)
    for names, value in values.items():
        array[list(tag_ids(names))] = value
    return array


def hash_table(values: Mapping[int, int]) -> NameTable:
    """An open-addressed table from hashes to values, for `markup.look_up`."""
    table = np.zeros((TABLE_SIZE, 2), np.int64)
    for key, value in values.items():
        slot = key % TABLE_SIZE
        while table[slot, 0]:
            slot = (slot + 1) % TABLE_SIZE
        table[slot] = key, value
    return table


def name_table(values: Mapping[str, int]) -> NameTable:
    """Each key lists the names that share a value."""
    return hash_table({key: value for names, value in values.items() for key in name_hashes(names)})


TAG_BY_HASH = name_table({name: tag for tag, name in enumerate(NAMES)})
