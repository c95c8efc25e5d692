import pytest

from tests.cluster.runs import family

pytestmark = pytest.mark.cluster


@pytest.mark.parametrize("place", ["disk", "s3"])
def test_a_second_run_is_turned_away(scene, minio, undisturbed, place):
    if place == "s3":
        scene.use_s3(minio)
    with scene.holding(scene.server, scene.shards[0]) as held:
        first = scene.start()
        first.until(held, "its first download")
        assert f"locked by another run (process {first.process.pid} " in scene.start().ends(1)
    first.ends()
    assert scene.result() == undisturbed.result()


@pytest.mark.parametrize("moment", ["work/*/clean-*.parquet", "_staging/*.parquet"], ids=["cleaning", "writing"])
def test_a_run_that_wakes_after_its_lease_was_taken_changes_nothing(scene, minio, undisturbed, moment):
    scene.use_s3(minio)
    sleeper = scene.start("--set", "domain.keep=law")
    sleeper.until(lambda: scene.output.paths(moment), moment)
    for process in (frozen := family(sleeper.process.pid)):
        process.suspend()
    scene.start().ends()
    for process in frozen:
        process.resume()
    assert "lock on" in sleeper.ends(1)
    assert scene.result() == undisturbed.result()
