"""The file to give to spark-submit. The arguments after it are those of `lpdata`."""

import os
from contextlib import nullcontext

from lpdata.pipeline.cli import main
from lpdata.pipeline.config.assets import cached_log
from lpdata.pipeline.spark.session import spark_session

if __name__ == "__main__":
    # YARN fails a driver in one of its containers that has not started Spark within 100 s, or ends without doing so.
    # lpdata would first fetch models and wait for the lock, and would never start it if there is nothing to do.
    with spark_session(None, cached_log()) if "CONTAINER_ID" in os.environ else nullcontext():
        main()
