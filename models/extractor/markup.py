"""The small steps that the scanners take over HTML bytes. None reads past the end of its input."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import overload

from lpdata.models.extractor.tags import LOWER_CASE, NAME_MASK, NAME_MULTIPLIER, TABLE_SIZE, TAG_BY_HASH, NameTable
from lpdata.models.support.text import Bytes, Function

OPEN, CLOSE, SLASH, EQUALS, QUOTE, APOSTROPHE, BLANK, NEWLINE, DASH, BANG, QUESTION, ZERO = b"<>/=\"' \n-!?0"
STOP, COLON, SEMICOLON, HASH = b".:;#"
END = -1

_FIRST_LETTER, _LAST_LETTER = b"az"
_INLINED: Any = {"_nrt": False, "forceinline": True}
_NO_WRAPPERS: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_memchr: Any = numba.types.ExternalFunction("memchr", numba.intp(numba.intp, numba.intc, numba.intp))


def step(function: Function) -> Function:
    """A helper that allocates nothing. Numba would otherwise count references to its arrays at every call."""
    return cast(Function, numba.njit(**_INLINED, **_NO_WRAPPERS)(function))


def find(data: Bytes, byte: int, start: int) -> int:
    """The first position of `byte` from `start` on, or the length of the data."""
    return next((at for at in range(start, len(data)) if data[at] == byte), len(data))


@overload(find, jit_options=_INLINED)
def _find_with_memchr(data: Any, byte: Any, start: Any) -> Callable[[Any, Any, Any], int]:
    def compiled(data: Any, byte: Any, start: Any) -> int:
        first: Any = np.intp(data.ctypes.data)
        found = _memchr(first + start, byte, len(data) - start) if start < len(data) else 0
        return found - first if found else len(data)

    return compiled


@step
def peek(data: Bytes, at: int) -> int:
    return np.int64(data[np.uint64(at)]) if at < len(data) else END  # type: ignore[return-value]


@step
def is_letter(byte: int) -> bool:
    return _FIRST_LETTER <= byte | LOWER_CASE <= _LAST_LETTER


@step
def is_digit(byte: int) -> bool:
    return ZERO <= byte <= ZERO + 9


@step
def count_digits(text: Bytes) -> int:
    digits = 0
    for byte in text:
        digits += is_digit(byte)
    return digits


@step
def skip_blanks(data: Bytes, at: int) -> int:
    while 0 <= peek(data, at) <= BLANK:
        at += 1
    return at


@step
def extend_name(state: int, byte: int) -> int:
    """Add a byte, in any case, to a hash that starts at 0 and ends as `tags.name_hash` does."""
    return state * NAME_MULTIPLIER + (byte | LOWER_CASE) & NAME_MASK


@step
def read_name(data: Bytes, at: int) -> tuple[int, int]:
    """The hash of the name that starts at `at`, in any case, and where the name ends."""
    state = 0
    byte = peek(data, at)
    while byte > CLOSE or (byte > BLANK and byte != CLOSE and byte != SLASH and byte != EQUALS):
        state = extend_name(state, byte)
        at += 1
        byte = peek(data, at)
    return state, at


@step
def read_tag(data: Bytes, at: int) -> tuple[int, int]:
    """The id of the tag whose name starts at `at`, and where the name ends."""
    name, at = read_name(data, at)
    return look_up(TAG_BY_HASH, name), at


@step
def look_up(table: NameTable, key: int) -> int:
    """A key that the table lacks has the value 0."""
    slot = key % TABLE_SIZE
    while table[slot, 0] and table[slot, 0] != key:
        slot = (slot + 1) % TABLE_SIZE
    return table[slot, 1]


@step
def read_integer(data: Bytes, at: int) -> int:
    """The whole number that starts at `at`, or 0. It stops growing at a billion."""
    is_negative = peek(data, at) == DASH
    at += is_negative
    number = 0
    while is_digit(peek(data, at)):
        number = min(10 * number + peek(data, at) - ZERO, 10**9)
        at += 1
    return -number if is_negative else number


@step
def read_value(data: Bytes, at: int) -> tuple[int, int, int]:
    """After an attribute's name: where its value starts and ends, and where the attribute ends."""
    at = skip_blanks(data, at)
    if peek(data, at) != EQUALS:
        return at, at, at
    start = skip_blanks(data, at + 1)
    quote = peek(data, start)
    if quote in (QUOTE, APOSTROPHE):
        end = find(data, quote, start + 1)
        return start + 1, end, end + 1
    end = start
    while peek(data, end) > BLANK and peek(data, end) != CLOSE:
        end += 1
    return start, end, end


@step
def put(target: Bytes, at: int, byte: int) -> int:
    target[np.uint64(at)] = byte
    return at + 1


@step
def copy(target: Bytes, at: int, source: Bytes, start: int, end: int) -> int:
    for offset in range(end - start):
        target[np.uint64(at + offset)] = source[np.uint64(start + offset)]
    return at + end - start


def record_type(**fields: type) -> np.dtype[Any]:
    """The fields of such a record are attributes, both in kernels and in plain Python."""
    return np.dtype((np.record, list(fields.items())), align=True)


def constant(text: bytes) -> Bytes:
    return np.frombuffer(text, np.uint8)
