"""Make Spark's hash partitioner deliver each row to the task that it is addressed to."""

import math
from itertools import count

import mmh3
import numpy as np
from numpy.typing import NDArray

_SPARK_HASH_SEED = 42
_MOST_TASKS_IN_A_SENDER = 16


def partition_keys(tasks: int) -> NDArray[np.int32]:
    """Find, for each task, a key that Spark sends to it. Spark 3.5 has no direct way to name a partition."""
    keys: dict[int, int] = {}
    for key in count():
        task = mmh3.hash(key.to_bytes(4, "little"), _SPARK_HASH_SEED) % tasks
        keys.setdefault(task, key)
        if len(keys) == tasks:
            break
    return np.array([keys[task] for task in range(tasks)], np.int32)


def sender_count(tasks: int, cores: int) -> int:
    """Say how many Spark tasks are to run so many tasks of a job's first phase, each several in turn.

    A shuffle has a block for each pair of a sender and a receiver. Senders stream their rows, so fewer of them need no
    more memory, and they make the blocks fewer and larger.
    """
    rounds = math.ceil(tasks / _MOST_TASKS_IN_A_SENDER / cores)
    return min(tasks, rounds * cores)
