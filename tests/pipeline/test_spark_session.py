from concurrent.futures import ThreadPoolExecutor

from lpdata.pipeline.spark.session import spark_session


def test_the_callers_session_is_used_and_left_running_from_any_thread(spark, tmp_path):
    def borrow():
        with spark_session(None, tmp_path / "spark.log") as session:
            return session.sparkContext

    with ThreadPoolExecutor() as threads:
        assert threads.submit(borrow).result() is spark.sparkContext
    assert spark.range(3).count() == 3
