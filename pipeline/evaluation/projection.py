"""Scale the figures of a run on a few shards up to the whole input and a given cluster."""

from dataclasses import dataclass

from pydantic import BaseModel

from lpdata.pipeline import recipe
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.stages.pdf import Pdf

_HOUR = 3600

# The manifest has one time for each name, so a name that a later pass shares is counted there.
_LATER_PASSES = {stage.name for stage in (*recipe.ADMIT, *recipe.CLEAN, *recipe.SELECT)}
_FIRST_PASS = {"read", *(stage.name for stage in (*recipe.EXTRACT, *recipe.PROTECT))} - _LATER_PASSES


@dataclass(frozen=True)
class Cluster:
    machines: int
    cores: int  # of each machine
    gigabits: float  # that each machine moves in a second
    price: float  # of one machine for an hour

    def hours_to_compute(self, core_hours: float) -> float:
        return core_hours / (self.machines * self.cores)

    def hours_to_move(self, size: float) -> float:
        return 8 * size / (self.machines * self.gigabits * 1e9) / _HOUR


class PdfShare(BaseModel):
    """This is the part of a projection's records, input and core-hours that the `pdf` stage accounts for."""

    files: int
    pages: int
    input_bytes: int  # without the archive's compression
    core_hours: float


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
    pdf: PdfShare
    core_hours: float
    compute_hours: float
    download_hours: float
    publish_hours: float
    hours: float
    limited_by: str
    cost: float


def project(sample: Manifest, input_bytes: int | None, cluster: Cluster) -> Projection:
    """The sample is scaled by size where the input's is known, and otherwise by the number of shards."""
    scale = input_bytes / max(sample.input_bytes, 1) if input_bytes else sample.available_shards / len(sample.shards)
    core_hours = {stage: scale * seconds / _HOUR for stage, seconds in sample.seconds.items()}
    stored = {
        kind: round(scale * sum(file.bytes for file in sample.files_of(kind).values()))
        for kind in ("corpus", "index", "ledger")
    }
    compute = cluster.hours_to_compute(sum(core_hours.values()))
    download = cluster.hours_to_move(scale * sample.input_bytes)
    # Only the first pass downloads, and it does so while it computes.
    first_pass = cluster.hours_to_compute(sum(core_hours.get(stage, 0) for stage in _FIRST_PASS))
    waiting = max(0, download - first_pass)
    # An object store publishes a file by copying it, and the executors share the copies.
    publish = cluster.hours_to_move(sum(stored.values()))
    hours = compute + waiting + publish
    return Projection(
        shards_run=len(sample.shards),
        shards=sample.available_shards,
        records=round(scale * sample.records),
        documents=round(scale * sample.kept),
        input_bytes=round(scale * sample.input_bytes),
        corpus_bytes=stored["corpus"],
        index_bytes=stored["index"],
        ledger_bytes=stored["ledger"],
        shuffle_bytes=round(scale * sample.shuffle_bytes),
        pdf=PdfShare(
            files=round(scale * sample.counts.get(f"{Pdf.name}/files", 0)),
            pages=round(scale * sample.counts.get(f"{Pdf.name}/pages", 0)),
            input_bytes=round(scale * sample.counts.get(f"{Pdf.name}/bytes", 0)),
            core_hours=core_hours.get(Pdf.name, 0),
        ),
        core_hours=sum(core_hours.values()),
        compute_hours=compute,
        download_hours=download,
        publish_hours=publish,
        hours=hours,
        limited_by="network" if waiting else "CPU",
        cost=hours * cluster.machines * cluster.price,
    )
