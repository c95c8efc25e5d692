"""Use the Python API as a user's program would, for `scripts.bench.paths` to time."""

import os
import sys
from pathlib import Path

import typer

import lpdata

app = typer.Typer()


@app.command()
def extract(folder: Path) -> None:
    for file in folder.rglob("*.html"):
        lpdata.extract(file.read_bytes())


@app.command()
def score_table(folder: Path) -> None:
    import pyarrow.parquet as pq

    lpdata.score(pq.read_table(folder))


@app.command()
def score_frame(folder: Path) -> None:
    from pyspark.sql import SparkSession

    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {"spark.master": "local[*]", "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    with SparkSession.builder.config(map=dict(settings)).getOrCreate() as spark:
        lpdata.score(spark.read.parquet(str(folder))).write.format("noop").mode("overwrite").save()


if __name__ == "__main__":
    app()
