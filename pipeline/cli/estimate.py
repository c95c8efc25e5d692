import tempfile
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides, open_corpus

if TYPE_CHECKING:
    from lpdata.pipeline.evaluation.projection import Projection


def command(
    inputs: Inputs,
    shards: Annotated[int, Option("--shards", "--limit", min=1, help="How many files to run, on this machine.")] = 4,
    machines: Annotated[int, Option(min=1, help="Of the cluster to project for.")] = 128,
    cores: Annotated[int, Option(min=1, help="Of each machine.")] = 8,
    gigabits: Annotated[float, Option(min=0.001, help="A second, that each machine can download.")] = 3.125,
    price: Annotated[
        float | None, Option(min=0, help="Of a machine-hour. By default from run.core_hour_price.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Run a few shards, and project the size, time and cost of the whole input."""
    from lpdata.pipeline.config.assets import cached_log
    from lpdata.pipeline.evaluation.projection import Cluster, project
    from lpdata.pipeline.inputs.sources import find_shards
    from lpdata.pipeline.runner import plan, running

    with tempfile.TemporaryDirectory(prefix="lpdata-estimate-") as scratch:
        corpus, config = open_corpus(scratch, config_file, [*(overrides or ()), "minhash.scope=dump"])
        sizes = [shard.size for shard in find_shards(inputs, corpus.storage, config.commoncrawl).shards]
        warm_up, request = plan(inputs, corpus, config, "warm-up", 1), plan(inputs, corpus, config, "sample", shards)
        with running(corpus, None, cached_log()) as run:
            run(warm_up)  # or the time to compile kernels and start workers would be scaled up too
            sample = run(request)
    cluster = Cluster(machines, cores, gigabits, cores * config.run.core_hour_price if price is None else price)
    projection = project(sample, None if None in sizes else sum(filter(None, sizes)), cluster)
    print(projection.model_dump_json() if as_json else _describe(projection, machines, cores))


def _describe(projection: "Projection", machines: int, cores: int) -> str:
    from rich.filesize import decimal

    rows = {
        "records": f"{projection.records:,}",
        "documents kept": f"{projection.documents:,} at most, for a larger input holds more copies",
        "input": decimal(projection.input_bytes),
        "corpus": decimal(projection.corpus_bytes),
        "index": decimal(projection.index_bytes),
        "ledger": decimal(projection.ledger_bytes),
        "shuffle disk": f"{decimal(projection.shuffle_bytes // machines)} a machine, before compression",
        "core-hours": f"{projection.core_hours:,.2f}",
        "compute time": f"{projection.compute_hours:,.2f} h",
        "download time": f"{projection.download_hours:,.2f} h",
        "total time": f"{projection.hours:,.2f} h, limited by the {projection.limited_by}",
        "cost": f"${projection.cost:,.2f}",
    }
    title = f"Projected from {projection.shards_run:,} of {projection.shards:,} shards, for {machines} x {cores} cores:"
    return "\n".join([title, *(f"  {name:<16}{value}" for name, value in rows.items())])
