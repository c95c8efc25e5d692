"""Let a few jobs take each step together, while that step's code and tables are in the processor's caches.

For the extractor, this saves a tenth of the time that it takes to finish one page after another.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
"""A job yields between its steps, and returns its result."""

_MOST_JOBS = 16
_MOST_BYTES = 3 << 20  # of input; it bounds the memory that waiting jobs hold


def finish(job: Steps[Result]) -> Result:
    (result,) = in_turns([job], [0], lambda _: None)
    return result


def in_turns(jobs: Sequence[Steps[Result]], sizes: Sequence[int], on_turn: Callable[[int], None]) -> list[Result]:
    """Give the jobs' results in order. `on_turn` gets a job's position before each of its steps."""
    results: dict[int, Result] = {}
    for group in _groups(sizes):
        while unfinished := [position for position in group if position not in results]:
            for position in unfinished:
                on_turn(position)
                try:
                    next(jobs[position])
                except StopIteration as end:
                    results[position] = end.value
    return [results[position] for position in range(len(jobs))]


def _groups(sizes: Sequence[int]) -> Iterator[range]:
    start = 0
    held = 0
    for position, size in enumerate(sizes):
        if position - start == _MOST_JOBS or held + size > _MOST_BYTES:
            yield range(start, position)
            start = position
            held = 0
        held += size
    yield range(start, len(sizes))
