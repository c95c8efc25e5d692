from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.support.turns import in_turns

MEGABYTE = 1 << 20


def job(name, pauses):
    yield from [None] * pauses
    return name


def turns_of(plans):
    turns = []
    jobs = [job(position, pauses) for position, (pauses, _) in enumerate(plans)]
    assert in_turns(jobs, [size for _, size in plans], turns.append) == list(range(len(plans)))
    return turns


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([0, 1000, MEGABYTE, 9 * MEGABYTE])), max_size=40))
def test_every_step_is_taken_once(plans):
    assert Counter(turns_of(plans)) == {position: pauses + 1 for position, (pauses, _) in enumerate(plans)}


def test_small_jobs_take_turns_and_a_large_one_runs_alone():
    assert turns_of([(1, 1000), (1, 1000), (1, 9 * MEGABYTE), (1, 1000)]) == [0, 1, 0, 1, 2, 2, 3, 3]
