"""Kernels find the few spans of a text that could hold personal data, at the speed of reading bytes.

Each finder returns a row of `start, end` byte positions for each spot, in order and without overlaps.
"""

import string

import numpy as np

from lpdata.models.support.text import Bytes, Offsets, inlined, kernel, read_character
from lpdata.stages.pii.spelling import DASHES, DOTS, INVISIBLE, SPACES

_KOREAN_SIGNS = ("(앳)", "[앳]", "뱅이", "일공")
SIGNS = ("@", "＠", "%40", "&#64;", "&#x40;", "[at]", "(at)", "{at}", "<at>", "_at_", "-at-", *_KOREAN_SIGNS)
"""These are the ways of writing an at sign, and the ends of the Korean words for an at sign and for 010."""

REACH = 160
"""An address ends within this many bytes of its sign."""

_DIGIT = 1
_JOINS = 2
_CAPITAL = 4
_HIDDEN = 8
_HEX = 16
_IN_DOMAIN = 32
_ROLES = np.zeros(0x10000, np.uint8)
for _role, _characters in {
    _DIGIT: "0123456789０１２３４５６７８９",
    _JOINS: f"{DASHES}{SPACES}{DOTS}()/（）／_",
    _CAPITAL: string.ascii_uppercase,
    _HIDDEN: INVISIBLE,
    _HEX: string.hexdigits,
    _IN_DOMAIN: f"{string.ascii_letters}{string.digits}-",
}.items():
    _ROLES[list(map(ord, _characters))] |= _role

_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)
_SIGN_VALUES = np.array([int.from_bytes(sign.encode()) for sign in SIGNS], np.int64)
_SIGN_MASKS = np.array([256 ** len(sign.encode()) - 1 for sign in SIGNS], np.int64)
_SPELLED_AT = int.from_bytes(b" at ")
_ENDS_SIGN = np.zeros(256, np.bool_)
_ENDS_SIGN[[ord(":"), *(sign.encode()[-1] for sign in SIGNS)]] = True

_COLON, _DOT, _SPACE, _PERCENT, _TWO, _LOWER_D, _LOWER_O = b":. %2do"
_FULL_WIDTH_LEAD = 0xEF
_LONGEST_GAP = 4  # characters between two groups of digits
_LONGEST_LABEL = 63
_FEWEST_DIGITS = 6


@kernel
def number_spots(data: Bytes, bounds: Offsets) -> Offsets:
    """Find the runs of digit groups that are long enough to be personal, and those with three dots."""
    spots = np.empty(((bounds[-1] - bounds[0]) // _FEWEST_DIGITS + 1, 2), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        at = bounds[text]
        stop = bounds[text + 1]
        while at < stop:
            byte = data[np.uint64(at)]
            if not (48 <= byte <= 57 or byte == _FULL_WIDTH_LEAD):
                at += 1
                continue
            end, digits, groups, dots = _read_run(data, at, stop)
            is_short_number = digits >= 7 and groups <= 4 and groups != 3  # a date has three groups
            if digits >= 9 or is_short_number or (digits == _FEWEST_DIGITS and groups == 1) or dots >= 3:
                spots[count, 0] = at
                spots[count, 1] = end
                count += 1
            at = max(end, at + 1)
    return spots[:count]


@kernel
def address_spots(data: Bytes, bounds: Offsets) -> Offsets:
    """Find the surroundings of each sign, of each "at" before a domain, and of each group of an IPv6 address."""
    spots = np.empty(((bounds[-1] - bounds[0]) // REACH + len(bounds), 2), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        first = bounds[text]
        stop = bounds[text + 1]
        recent = 0  # holds the last six bytes, in lower case
        for at in range(first, stop):
            byte = data[np.uint64(at)]
            recent = (recent << 8 | _LOWER[byte]) & 0xFFFFFFFFFFFF
            if recent & 0xFFFFFFFF == _SPELLED_AT:
                is_found = _starts_domain(data, at + 1, stop)
            elif byte == _COLON:
                is_found = _ends_ipv6_group(data, first, at, stop)
            else:
                is_found = _ENDS_SIGN[byte] and _ends_with_sign(recent)
            if is_found:
                start = _character_start(data, max(at - REACH, first))
                if not count or spots[count - 1, 1] <= first or spots[count - 1, 1] < start:
                    spots[count, 0] = start
                    count += 1
                spots[count - 1, 1] = _character_start(data, at + REACH) if at + REACH < stop else stop
    return spots[:count]


@inlined
def _read_run(data: Bytes, at: int, stop: int) -> tuple[int, int, int, int]:
    """Return where the run ends, and how many digits, groups and dots between digits it has."""
    end = at
    digits = dots = gap = 0
    groups = 1
    while at < stop and gap <= _LONGEST_GAP:
        character, at = read_character(data, at)
        role = _ROLES[min(character, 0xFFFF)]
        if role & _DIGIT:
            groups += gap > 0
            dots += gap == 1 and data[end] == _DOT
            digits += 1
            end = at
            gap = 0
        elif not digits:
            break
        elif role & _JOINS:
            gap += 1
        elif character == _PERCENT and at + 1 < stop and data[at] == _TWO and _ROLES[data[at + 1]] & _HEX:
            gap += 1  # an escaped space, dash or dot
            at += 2
        elif not (role & _HIDDEN or (role & _CAPITAL and not gap)):
            break
    return end, digits, groups, dots


@inlined
def _ends_with_sign(recent: int) -> bool:
    is_found = False
    for sign in range(len(_SIGN_VALUES)):
        is_found |= recent & _SIGN_MASKS[sign] == _SIGN_VALUES[sign]
    return is_found


@inlined
def _starts_domain(data: Bytes, at: int, stop: int) -> bool:
    """Tell whether a word stands here that is followed by a dot and a letter, or by "dot", bracketed or not."""
    last = min(at + _LONGEST_LABEL, stop)
    while at < last and _ROLES[data[at]] & _IN_DOMAIN:
        at += 1
    if at + 3 >= stop:
        return False
    if data[at] == _DOT:
        return bool(_LOWER[data[at + 1]] >= 97 and _LOWER[data[at + 1]] <= 122)
    at += data[at] == _SPACE and not _ROLES[data[at + 1]] & _IN_DOMAIN
    return bool(_LOWER[data[at + 1]] == _LOWER_D and _LOWER[data[at + 2]] == _LOWER_O)


@inlined
def _ends_ipv6_group(data: Bytes, first: int, at: int, stop: int) -> bool:
    if at - first < 3 or at + 1 == stop:
        return False
    follows_group = _ROLES[data[at - 1]] & _ROLES[data[at - 2]] & _ROLES[data[at - 3]] & _HEX > 0
    return bool(follows_group and (_ROLES[data[at + 1]] & _HEX > 0 or data[at + 1] == _COLON))


@inlined
def _character_start(data: Bytes, at: int) -> int:
    while data[at] & 0xC0 == 0x80:
        at -= 1
    return at
