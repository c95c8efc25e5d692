"""An Airflow DAG that adds each new Common Crawl dump to the corpus. Copy it into the DAGs folder.

It reads three Airflow variables. `lpdata_output` is the corpus. `lpdata_command` and `lpdata_options` are optional
shell words: those that start lpdata (on a cluster, the spark-submit line), and those for `sync`, such as --config.
"""

from datetime import UTC, datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG(
    "lpdata_sync",
    description="Add new Common Crawl dumps to the corpus",
    schedule="17 3 * * *",  # dumps come about monthly, and a day without one costs one request
    start_date=datetime(2025, 1, 1, tzinfo=UTC),
    catchup=False,  # sync finds every missing dump by itself
    max_active_runs=1,
):
    BashOperator(
        task_id="sync",
        bash_command=(
            '{{ var.value.get("lpdata_command", "lpdata") }} sync --output "$LPDATA_OUTPUT" '
            '{{ var.value.get("lpdata_options", "") }}'
        ),
        env={"LPDATA_OUTPUT": "{{ var.value.lpdata_output }}"},
        append_env=True,
        retries=5,  # each goes on from the last finished shard
        retry_delay=timedelta(minutes=15),
    )
