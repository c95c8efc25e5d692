import tempfile
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides, open_corpus

if TYPE_CHECKING:
    from lpdata.pipeline.evaluation.projection import Projection


def command(
    inputs: Inputs,
    shards: Annotated[int, Option("--shards", "--limit", min=1, help="How many files to run on this machine.")] = 4,
    machines: Annotated[int, Option(min=1, help="How many machines the cluster has.")] = 128,
    cores: Annotated[int, Option(min=1, help="How many cores each machine has.")] = 8,
    gigabits: Annotated[float, Option(min=0.001, help="How many gigabits a second each machine can move.")] = 3.125,
    price: Annotated[
        float | None, Option(min=0, help="The price of one machine for an hour. By default, from run.core_hour_price.")
    ] = None,
    earlier_dumps: Annotated[int, Option(min=0, help="How many dumps of this size the corpus holds already.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Run a few shards, and project the size, time and cost of the whole input."""
    from lpdata.pipeline.config.assets import cached_log
    from lpdata.pipeline.evaluation.projection import Cluster, project
    from lpdata.pipeline.runner import plan, running
    from lpdata.pipeline.spark.progress import Progress

    with tempfile.TemporaryDirectory(prefix="lpdata-estimate-") as scratch:
        corpus, config = open_corpus(scratch, config_file, [*(overrides or ()), "minhash.scope=dump"])
        whole = plan(inputs, corpus, config, "sample")
        warm_up = replace(whole, dump="warm-up", limit=1, found=whole.found.limited(1))
        with running(corpus, None, cached_log(), Progress()) as run:
            run(warm_up)  # or the time to compile kernels and start workers would be scaled up too
            sample = run(replace(whole, limit=shards, found=whole.found.limited(shards)))
    sizes = [shard.size for shard in whole.found.shards]
    cluster = Cluster(machines, cores, gigabits, cores * config.run.core_hour_price if price is None else price)
    projection = project(sample, None if None in sizes else sum(filter(None, sizes)), cluster, earlier_dumps)
    print(projection.model_dump_json() if as_json else _describe(projection, machines, cores))


def _describe(projection: "Projection", machines: int, cores: int) -> str:
    from rich.filesize import decimal

    pdf = projection.pdf
    history = projection.history
    rows = {
        "records": f"{projection.records:,}",
        "documents kept": f"{projection.documents:,} at most, since a larger input holds more copies",
        "input": decimal(projection.input_bytes),
        "PDFs": f"{pdf.files:,} files, {pdf.pages:,} pages, {decimal(pdf.input_bytes)}",
        "corpus": decimal(projection.corpus_bytes),
        "index": decimal(projection.index_bytes),
        "ledger": decimal(projection.ledger_bytes),
        "shuffle disk": f"{decimal(projection.shuffle_bytes // machines)} a machine, before compression",
        "core-hours": f"{projection.core_hours:,.2f}, of which {pdf.core_hours:,.2f} for PDFs",
        "compute time": f"{projection.compute_hours:,.2f} h",
        "download time": f"{projection.download_hours:,.2f} h",
        "publishing time": f"{projection.publish_hours:,.2f} h",
        "earlier indexes": f"{history.read_hours:,.2f} h to read {decimal(history.read_bytes)}",
        "earlier corpus": f"{history.rewrite_hours:,.2f} h at most, to rewrite {decimal(history.rewritten_bytes)}",
        "total time": f"{projection.hours:,.2f} h, limited by the {projection.limited_by}",
        "cost": f"${projection.cost:,.2f}",
    }
    title = f"Projected from {projection.shards_run:,} of {projection.shards:,} shards, for {machines} x {cores} cores:"
    return "\n".join([title, *(f"  {name:<17}{value}" for name, value in rows.items())])
