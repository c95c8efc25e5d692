"""Arrow text as Numba kernels see it: bytes, characters and words."""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.machine_code import MachineCode

Function = TypeVar("Function", bound=Callable[..., Any])
Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]
Hashes = NDArray[np.uint64]

SPACE = 1
LETTER = 2
DIGIT = 4
UPPER = 8
UNSPACED = 16  # Han and kana are written without spaces between words.
ALPHANUMERIC = LETTER | DIGIT
CODE_POINTS = 0x110000
NO_WORD = np.uint64(0xCBF29CE484222325)

_KERNEL: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_FNV_PRIME = np.uint64(0x100000001B3)
_LAST_LETTER = 0x323AF
_KANA_AND_HAN = ((0x3040, 0x30FF), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, _LAST_LETTER))


def kernel(function: Function) -> Function:
    """Compile with Numba on first use, and keep the machine code on disk."""
    compiled = numba.njit(**_KERNEL)(function)
    compiled._cache = MachineCode(compiled)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a small helper into the kernels that call it."""
    return cast(Function, numba.njit(inline="always")(function))


class Utf8(NamedTuple):
    """Text `i` is `data[offsets[i]:offsets[i + 1]]`. A null text is empty."""

    data: Bytes
    offsets: Offsets

    @classmethod
    def of(cls, texts: pa.Array) -> "Utf8":
        """View a `string` or `binary` array. The text is copied only if the array holds a null."""
        if texts.null_count:
            texts = texts.fill_null("")
        _, offsets, data = texts.buffers()
        bounds = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1] if len(texts) else np.zeros(1)
        view = np.frombuffer(data or b"", np.uint8)
        view.flags.writeable = False  # or each kernel would compile twice, for writable and read-only buffers
        return cls(view, bounds.astype(np.int64))

    def to_arrow(self) -> pa.StringArray:
        offsets = pa.py_buffer(self.offsets.astype(np.int32))
        return pa.StringArray.from_buffers(len(self.offsets) - 1, offsets, pa.py_buffer(self.data))


class Words(NamedTuple):
    """The words of text `i` are those from `offsets[i]` to `offsets[i + 1]`.

    White space divides words, and each Han or kana character is a word. A hash covers the letters and
    digits alone, in lower case, so it is `NO_WORD` for a word that has none.
    """

    hashes: Hashes
    lengths: NDArray[np.int32]  # in characters
    classes: Bytes  # the union of the characters' classes
    offsets: Offsets


def normalise(text: str) -> str:
    """All text takes this form on entering the pipeline. It is NFC, because NFKC breaks Korean jamo such as ㅋㅋ."""
    if "\r" in text:  # one character is found far faster than two
        text = text.replace("\r\n", "\n")
    return unicodedata.normalize("NFC", text.replace("\x00", "").replace("\ufeff", ""))


@cache
def character_classes() -> Bytes:
    """This table holds the `SPACE`, `LETTER`, `DIGIT`, `UPPER` and `UNSPACED` bits of every code point."""
    characters = np.arange(_LAST_LETTER + 1, dtype=np.uint32).view("U1")
    tests = {SPACE: np.char.isspace, LETTER: np.char.isalpha, DIGIT: np.char.isdigit, UPPER: np.char.isupper}
    classes = np.zeros(CODE_POINTS, np.uint8)
    for bit, test in tests.items():
        classes[: len(characters)] |= test(characters) * np.uint8(bit)
    for first, last in _KANA_AND_HAN:
        classes[first : last + 1] |= UNSPACED
    return classes


@cache
def lower_case() -> NDArray[np.uint32]:
    """This table holds the lower-case form of every code point."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    capitals = np.flatnonzero(character_classes() & UPPER)
    table[capitals] = [ord(chr(capital).lower()[0]) for capital in capitals.tolist()]
    return table


@inlined
def read_character(data: Bytes, at: int) -> tuple[int, int]:
    """The code point that starts at `at` in valid UTF-8, and where the next one starts."""
    lead = int(data[np.uint64(at)])
    if lead < 0x80:
        return lead & 0x7F, at + 1
    second = int(data[at + 1]) & 0x3F
    if lead < 0xE0:
        return (lead & 0x1F) << 6 | second, at + 2
    third = int(data[at + 2]) & 0x3F
    if lead < 0xF0:
        return (lead & 0x0F) << 12 | second << 6 | third, at + 3
    return (lead & 0x07) << 18 | second << 12 | third << 6 | int(data[at + 3]) & 0x3F, at + 4


@inlined
def extend_hash(state: np.uint64, value: Any) -> np.uint64:
    """One step of FNV-1a. Start from `NO_WORD`, and `mix` the result if its bits must be uniform."""
    return (state ^ np.uint64(value)) * _FNV_PRIME


@inlined
def mix(value: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: every bit of the result depends on every bit of `value`."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def split_words(texts: pa.Array | Utf8) -> Words:
    utf8 = texts if isinstance(texts, Utf8) else Utf8.of(texts)
    return Words(*_split_words(*utf8, character_classes(), lower_case()))


@kernel
def _split_words(
    data: Bytes, bounds: Offsets, class_of: Bytes, lower: NDArray[np.uint32]
) -> tuple[Hashes, NDArray[np.int32], Bytes, Offsets]:
    most = (bounds[-1] - bounds[0]) // 2 + len(bounds)
    hashes = np.empty(most, np.uint64)
    lengths = np.empty(most, np.int32)
    classes = np.empty(most, np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        at = bounds[text]
        end = bounds[text + 1]
        while at < end:
            state = NO_WORD
            length = 0
            union = 0
            while at < end:
                character, following = read_character(data, at)
                kind = class_of[np.uint64(character)]
                if kind & UNSPACED and length:
                    break
                at = following
                if kind & SPACE:
                    break
                if kind & ALPHANUMERIC:
                    state = extend_hash(state, lower[np.uint64(character)])
                length += 1
                union |= kind
                if kind & UNSPACED:
                    break
            if length:
                hashes[count] = state
                lengths[count] = length
                classes[count] = union
                count += 1
        offsets[text + 1] = count
    return hashes[:count], lengths[:count], classes[:count], offsets
