"""What YARN's cluster mode asks of a driver, without YARN."""

import os
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

from tests.corpus_kit import WITHOUT_MODELS, write_articles
from tests.run_kit import manifest_of

pytestmark = pytest.mark.cluster
SUBMIT = Path(__file__).parents[2] / "scripts/submit.py"


def test_a_driver_without_a_home_runs_and_starts_spark_even_with_nothing_to_do(tmp_path):
    rows = write_articles(tmp_path / "rows.jsonl", "news.example", [0, 1])
    spark = pyspark.__path__[0]
    environment = {name: value for name, value in os.environ.items() if name != "XDG_CACHE_HOME"}
    environment |= {"HOME": os.devnull, "CONTAINER_ID": "1", "LOCAL_DIRS": str(tmp_path)}
    environment |= {"SPARK_HOME": spark, "PYSPARK_PYTHON": sys.executable}
    command = [f"{spark}/bin/spark-submit", "--master", "local[1]", "--conf", "spark.ui.enabled=false", SUBMIT]
    command += ["run", rows, "--output", tmp_path / "out", *WITHOUT_MODELS]
    for _ in range(2):
        driver = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert driver.returncode == 0, driver.stdout + driver.stderr
        assert "Running Spark version" in driver.stdout + driver.stderr
    assert manifest_of(tmp_path / "out")["kept"] == 2
