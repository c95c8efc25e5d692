"""Scale the figures of a run on a few shards up to the whole input and a given cluster."""

from dataclasses import dataclass

from pydantic import BaseModel

from lpdata.pipeline.corpus.manifest import Manifest

_HOUR = 3600


@dataclass(frozen=True)
class Cluster:
    machines: int
    cores: int  # of each machine
    gigabits: float  # a second, into each machine
    price: float  # of a machine for an hour


class Projection(BaseModel):
    shards_run: int
    shards: int
    records: int
    documents: int  # an upper bound: the whole input holds more copies than a sample shows
    input_bytes: int
    corpus_bytes: int
    index_bytes: int
    ledger_bytes: int
    shuffle_bytes: int  # of executors' disks, for the whole run and before compression
    core_hours: float
    compute_hours: float
    download_hours: float
    hours: float
    limited_by: str
    cost: float


def project(sample: Manifest, input_bytes: int | None, cluster: Cluster) -> Projection:
    """By size where the input's is known, and otherwise by the number of shards."""
    scale = input_bytes / max(sample.input_bytes, 1) if input_bytes else sample.available_shards / len(sample.shards)
    core_hours = scale * sum(sample.seconds.values()) / _HOUR
    compute = core_hours / (cluster.machines * cluster.cores)
    download = scale * sample.input_bytes * 8 / (cluster.machines * cluster.gigabits * 1e9) / _HOUR
    # Only the first pass downloads, and it does so while it computes.
    first_pass = scale * sum(sample.seconds.get(stage, 0) for stage in ("read", "url", "extract")) / _HOUR
    hours = compute + max(0, download - first_pass / (cluster.machines * cluster.cores))
    stored = {
        kind: sum(file.bytes for file in sample.files_of(kind).values()) for kind in ("corpus", "index", "ledger")
    }
    return Projection(
        shards_run=len(sample.shards),
        shards=sample.available_shards,
        records=round(scale * sample.records),
        documents=round(scale * sample.kept),
        input_bytes=round(scale * sample.input_bytes),
        corpus_bytes=round(scale * stored["corpus"]),
        index_bytes=round(scale * stored["index"]),
        ledger_bytes=round(scale * stored["ledger"]),
        shuffle_bytes=round(scale * sample.shuffle_bytes),
        core_hours=core_hours,
        compute_hours=compute,
        download_hours=download,
        hours=hours,
        limited_by="network" if hours > compute else "CPU",
        cost=hours * cluster.machines * cluster.price,
    )
