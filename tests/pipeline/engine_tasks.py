"""Tasks for the engine's tests. Spark's workers import them from this file alone."""

import numpy as np
import pyarrow as pa

from lpdata import InputError
from lpdata.pipeline.spark import addressed


def send_to_all(recipients, number, _, __):
    tasks = np.arange(recipients)
    yield addressed(pa.record_batch({"sender": np.full(recipients, number), "recipient": tasks}), tasks)


def check_arrivals(senders, number, batches, tally):
    rows = pa.Table.from_batches(batches).to_pydict()
    tally.counts["right"] = rows == {"sender": list(range(senders)), "recipient": [number] * senders}


def refuse(*_):
    raise InputError('the file "가.warc" is wrong:\nmend it')
