"""What each HTML element means to the scanners, in tables that kernels can index."""

import numpy as np

BLOCK = 1  # starts a line
INLINE = 2  # stays in the line; so does any element that is not listed
UNWRAPPED = 4  # its tags are dropped, and its content stays
SKIPPED = 8  # dropped with its content
VOID = 16
SELF_ENDING = 32  # the next of its kind ends it, so it adds nothing to the depth
FORMATTING = 64  # a parser reopens these in each later paragraph, without bound unless they look alike

_KINDS = {
    BLOCK: "address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer form "
    "header hgroup legend main menu nav noscript ol pre section summary table ul",
    BLOCK | SELF_ENDING: "body caption dd dt h1 h2 h3 h4 h5 h6 li p td th tr",
    BLOCK | VOID: "br hr",
    INLINE: "cite label span time",
    INLINE | SELF_ENDING: "a button",
    INLINE | FORMATTING: "b em small strong",
    UNWRAPPED: "abbr area base basefont bgsound big code col colgroup embed font frame frameset head html i image img "
    "input keygen link listing mark marquee math meta nobr noframes param picture plaintext ruby s source strike sub "
    "sup tbody tfoot thead track tt u wbr xmp",
    SKIPPED: "annotation audio canvas datalist iframe noembed rp rt script select style svg template textarea title "
    "video",
}
NAMES = ("", *(name for names in _KINDS.values() for name in names.split()))
UNKNOWN = 0
KINDS = np.array([INLINE, *(kind for kind, names in _KINDS.items() for _ in names.split())], np.int64)

NAME_MULTIPLIER, NAME_MASK, LOWER_CASE = 131, 2**48 - 1, 0x20
TABLE_SIZE = 1024


def name_hash(name: str) -> int:
    """What `markup.read_name` makes of a tag's or an attribute's name."""
    state = 0
    for byte in name.encode():
        state = (state * NAME_MULTIPLIER + (byte | LOWER_CASE)) & NAME_MASK
    return state


def tag_ids(names: str) -> tuple[int, ...]:
    return tuple(map(NAMES.index, names.split()))


def _open_addressed() -> np.ndarray:
    table = np.zeros((TABLE_SIZE, 2), np.int64)
    for tag, name in enumerate(NAMES[1:], 1):
        slot = name_hash(name) % TABLE_SIZE
        while table[slot, 0]:
            slot = (slot + 1) % TABLE_SIZE
        table[slot] = name_hash(name), tag
    return table


TAG_BY_HASH = _open_addressed()
