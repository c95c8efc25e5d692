"""Scale the figures of a run on a few shards up to the whole input and a given cluster."""

from dataclasses import dataclass

from pydantic import BaseModel

from lpdata.pipeline import recipe
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.evaluation.workload import Workload
from lpdata.stages.pdf import Pdf

_HOUR = 3600

# These are core-seconds for a stored byte, as measured on an AMD EPYC for `Lookup` and for `rewrite_file`.
_SECONDS_TO_LOOK_UP = 6e-9
_SECONDS_TO_REWRITE = 24e-9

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


class History(BaseModel):
    """This is what earlier dumps add, if each is as large as the new one and loses a page from every file."""

    dumps: int
    read_bytes: int  # of their indexes and captures
    read_hours: float
    rewritten_bytes: int  # of their corpus files and captures
    rewrite_hours: float


class Projection(BaseModel):
    shards_run: int
    shards: int
    records: int
    documents: int  # an upper bound: the whole input holds more copies than a sample shows
    input_bytes: int
    corpus_bytes: int
    index_bytes: int  # with the captures
    ledger_bytes: int
    shuffle_bytes: int  # of executors' disks, for the whole run and before compression
    pdf: PdfShare
    history: History
    core_hours: float
    compute_hours: float
    download_hours: float
    publish_hours: float
    hours: float
    limited_by: str
    cost: float


def project(sample: Manifest, input_bytes: int | None, cluster: Cluster, earlier_dumps: int = 0) -> Projection:
    """The sample is scaled by size where the input's is known, and otherwise by the number of shards."""
    scale = input_bytes / max(sample.input_bytes, 1) if input_bytes else sample.available_shards / len(sample.shards)
    whole = Workload.of(sample) * scale
    return project_workload(whole, len(sample.shards), sample.available_shards, cluster, earlier_dumps)


def project_workload(whole: Workload, shards_run: int, shards: int, cluster: Cluster, earlier_dumps: int) -> Projection:
    amounts = {name: round(amount) for name, amount in whole.amounts.items()}
    core_hours = {stage: seconds / _HOUR for stage, seconds in whole.seconds.items()}
    index_bytes = amounts["index_bytes"] + amounts["captures_bytes"]
    compute = cluster.hours_to_compute(sum(core_hours.values()))
    download = cluster.hours_to_move(amounts["input_bytes"])
    # Only the first pass downloads, and it does so while it computes.
    first_pass = cluster.hours_to_compute(sum(core_hours.get(stage, 0) for stage in _FIRST_PASS))
    waiting = max(0, download - first_pass)
    # An object store publishes a file by copying it, and the executors share the copies.
    publish = cluster.hours_to_move(amounts["corpus_bytes"] + index_bytes + amounts["ledger_bytes"])
    history = _history(earlier_dumps, index_bytes, amounts["corpus_bytes"] + amounts["captures_bytes"], cluster)
    hours = compute + waiting + publish + history.read_hours + history.rewrite_hours
    return Projection(
        shards_run=shards_run,
        shards=shards,
        records=amounts["records"],
        documents=amounts["documents"],
        input_bytes=amounts["input_bytes"],
        corpus_bytes=amounts["corpus_bytes"],
        index_bytes=index_bytes,
        ledger_bytes=amounts["ledger_bytes"],
        shuffle_bytes=amounts["shuffle_bytes"],
        pdf=PdfShare(
            files=amounts["pdf_files"],
            pages=amounts["pdf_pages"],
            input_bytes=amounts["pdf_bytes"],
            core_hours=core_hours.get(Pdf.name, 0),
        ),
        history=history,
        core_hours=sum(core_hours.values()),
        compute_hours=compute,
        download_hours=download,
        publish_hours=publish,
        hours=hours,
        limited_by="network" if waiting else "CPU",
        cost=hours * cluster.machines * cluster.price,
    )


def _history(dumps: int, index_bytes: int, retirable_bytes: int, cluster: Cluster) -> History:
    """A file that is rewritten moves three times: it is read, staged and published."""
    read = dumps * index_bytes
    rewritten = dumps * retirable_bytes
    looking_up = cluster.hours_to_compute(read * _SECONDS_TO_LOOK_UP / _HOUR)
    rewriting = cluster.hours_to_compute(rewritten * _SECONDS_TO_REWRITE / _HOUR)
    return History(
        dumps=dumps,
        read_bytes=read,
        read_hours=looking_up + cluster.hours_to_move(read),
        rewritten_bytes=rewritten,
        rewrite_hours=rewriting + cluster.hours_to_move(3 * rewritten),
    )
