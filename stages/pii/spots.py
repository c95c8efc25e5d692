"""The few spans of a text that could hold personal data, found at the speed of reading bytes.

Each finder returns a row of `start, end` byte positions for each span, in order and without overlaps.
"""

import numpy as np

from lpdata.models.support.text import Bytes, Offsets, inlined, kernel, read_character

DASHES = "‐‑‒–—−－-"
SPACES = " \u00a0\u2009\u202f\u3000"

_DIGIT, _JOINS, _HEX, _OPENS, _SIGN = 1, 2, 4, 8, 16
_ROLES = np.zeros(0x10000, np.uint8)
for _role, _characters in {
    _DIGIT: "0123456789０１２３４５６７８９",
    _JOINS: f"{DASHES}{SPACES}.()/",
    _HEX: "0123456789abcdefABCDEF",
    _OPENS: "([{",
    _SIGN: "@:)]}\xa0",  # the last bytes of `@`, `＠`, `[at]` and `2001:`
}.items():
    _ROLES[list(map(ord, _characters))] |= _role

_AT, _COLON, _DOT, _LOWER_A, _LOWER_T = b"@:.at"
_LONGEST_GAP = 4  # characters between two groups of digits
_LONGEST_PREFIX = 3  # `(+ `
_REACH = 160  # bytes from its sign to either end of an address


@kernel
def number_spots(data: Bytes, bounds: Offsets) -> Offsets:
    """Runs of digit groups with 9 digits; with 7, unless in three groups like a date; or with three dots."""
    spots = np.empty(((bounds[-1] - bounds[0]) // 7 + 1, 2), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        at, stop = bounds[text], bounds[text + 1]
        free = at
        while at < stop:
            byte = data[np.uint64(at)]
            if not (48 <= byte <= 57 or byte == 0xEF):  # which opens the full-width digits
                at += 1
                continue
            end, digits, groups, dots = _read_run(data, at, stop)
            if digits >= 9 or (digits >= 7 and groups != 3) or dots >= 3:
                spots[count, 0], spots[count, 1] = _character_start(data, max(at - _LONGEST_PREFIX, free)), end
                count, free = count + 1, end
            at = max(end, at + 1)
    return spots[:count]


@kernel
def address_spots(data: Bytes, bounds: Offsets) -> Offsets:
    """The surroundings of each at sign, and of each group of an IPv6 address."""
    spots = np.empty(((bounds[-1] - bounds[0]) // _REACH + len(bounds), 2), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        first, stop = bounds[text], bounds[text + 1]
        for at in range(first + 1, stop):
            if _ROLES[data[np.uint64(at)]] & _SIGN and _is_address_sign(data, first, at, stop):
                start = _character_start(data, max(at - _REACH, first))
                if not count or spots[count - 1, 1] <= first or spots[count - 1, 1] < start:
                    spots[count, 0] = start
                    count += 1
                spots[count - 1, 1] = _character_start(data, at + _REACH) if at + _REACH < stop else stop
    return spots[:count]


@inlined
def _read_run(data: Bytes, at: int, stop: int) -> tuple[int, int, int, int]:
    """Where the run ends, and how many digits, groups and dots between digits it has."""
    end, digits, groups, dots, gap = at, 0, 1, 0, 0
    while at < stop and gap <= _LONGEST_GAP:
        character, at = read_character(data, at)
        role = _ROLES[min(character, 0xFFFF)]
        if role & _DIGIT:
            groups += gap > 0
            dots += gap == 1 and data[end] == _DOT
            end, digits, gap = at, digits + 1, 0
        elif role & _JOINS and digits:
            gap += 1
        else:
            break
    return end, digits, groups, dots


@inlined
def _is_address_sign(data: Bytes, first: int, at: int, stop: int) -> bool:
    if data[at] == _AT:
        return True
    if at - first < 3:
        return False
    if data[at] == 0xA0:
        return data[at - 2] == 0xEF and data[at - 1] == 0xBC
    if data[at] != _COLON:
        return _ROLES[data[at - 3]] & _OPENS > 0 and data[at - 2] | 32 == _LOWER_A and data[at - 1] | 32 == _LOWER_T
    group = _ROLES[data[at - 1]] & _ROLES[data[at - 2]] & _ROLES[data[at - 3]] & _HEX
    return group > 0 and at + 1 < stop and (_ROLES[data[at + 1]] & _HEX > 0 or data[at + 1] == _COLON)


@inlined
def _character_start(data: Bytes, at: int) -> int:
    while data[at] & 0xC0 == 0x80:
        at -= 1
    return at
