"""Gather the payloads of a batch in one buffer, because growing an Arrow builder costs more than inflating them."""

import weakref
from collections import deque

import numpy as np
import pyarrow as pa

from lpdata.models.support.text import Bytes

_spare_memory: deque[Bytes] = deque(maxlen=2)


class Payloads:
    def __init__(self, usual_bytes: int) -> None:
        self._buffer = _borrow(usual_bytes)
        self._offsets = [0]
        self._indices: list[int | None] = []

    @property
    def size(self) -> int:
        return self._offsets[-1]

    def append(self, payload: memoryview | None) -> None:
        start = self.size
        end = start + len(payload or b"")
        if end > len(self._buffer):
            self._buffer = np.pad(self._buffer[:start], (0, end - start))
        if payload:
            self._buffer.data[start:end] = payload
        self._indices.append(None if payload is None else len(self._indices))
        self._offsets.append(end)

    def to_arrow(self) -> pa.DictionaryArray:
        data = pa.py_buffer(self._buffer)[: self.size]
        offsets = pa.array(self._offsets, pa.int32()).buffers()[1]
        values = pa.Array.from_buffers(pa.binary(), len(self._indices), [None, offsets, data])
        return pa.DictionaryArray.from_arrays(pa.array(self._indices, pa.int32()), values)


def _borrow(size: int) -> Bytes:
    """The memory is lent again once nothing refers to it. Fresh memory would cost a page fault for every 4 KB."""
    try:
        memory = _spare_memory.pop()
    except IndexError:
        memory = np.empty(size, np.uint8)
    lent = np.frombuffer(memory.data, np.uint8)  # views of this array keep it alive, and not only `memory`
    weakref.finalize(lent, _spare_memory.append, memory)
    return lent
