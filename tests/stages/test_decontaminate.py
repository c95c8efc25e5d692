import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.errors import InputError
from lpdata.stages.decontaminate import Decontaminate
from tests.stage_kit import batch, build, failures

LONG = "A tenant who stays on after the lease has ended and keeps paying rent holds which kind of estate in the land?"
SHORT = "Which nerve is most often injured in a fracture of the humerus?"
KOREAN = "임대차 기간이 끝난 뒤에도 임차인이 계속 차임을 내며 살고 있다면 계약은 어떻게 되는가?"


def stage_for(folder, settings=None, **benchmarks):
    for name, rows in benchmarks.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    files = {name: str(folder / f"{name}.jsonl") for name in benchmarks}
    return build(Decontaminate, benchmarks=files, **settings or {})


def dropped(stage, texts, language="en"):
    outcome = stage.apply(batch([f"Quiz time. {text} Answers below." for text in texts], language))
    return [bool(failures(outcome, row)) for row in range(len(texts))]


def first(count, text):
    return " ".join(text.split()[:count])


def test_a_long_run_of_words_drops_a_document(tmp_path):
    stage = stage_for(tmp_path, bar=[{"question": {"stem": LONG}, "label": [1]}, {"choices": [KOREAN]}])
    assert dropped(stage, [first(13, LONG), LONG.upper().replace(" ", ",\n"), first(12, LONG)]) == [True, True, False]
    assert dropped(stage, [first(8, KOREAN), first(7, KOREAN)], "ko") == [True, False]


def test_a_short_passage_must_appear_whole(tmp_path):
    stage = stage_for(tmp_path, med=[{"q": SHORT, "a": "None of the above", "b": "1 2 3 4 5 6 7 8"}])
    assert dropped(stage, [SHORT, first(11, SHORT), "None of the above", "1 2 3 4 5 6 7 8"]) == [True] + [False] * 3


def test_a_template_is_ignored_but_a_shared_context_is_not(tmp_path):
    stage = stage_for(tmp_path, qa=[{"context": SHORT, "q": f"{LONG} Case {number}."} for number in range(20)])
    assert dropped(stage, [LONG, f"{LONG} Case 7.", SHORT]) == [False, True, True]


def test_hits_are_counted_for_every_benchmark(tmp_path):
    stage = stage_for(tmp_path, med=[{"q": SHORT}], bar=[{"q": LONG}])
    outcome = stage.apply(batch([f"{LONG} {SHORT}", SHORT, ""]))
    assert outcome.counts == {"bar": 1, "med": 2}
    assert failures(outcome) == ["bar", "med"]


def test_a_folder_with_a_table_that_has_no_header(tmp_path):
    (tmp_path / "anatomy.csv").write_text(f"{SHORT},Radial,Ulnar,A\n{LONG},Periodic,At will,A\n")
    assert dropped(build(Decontaminate, benchmarks={"mmlu": str(tmp_path)}), [SHORT, LONG]) == [True, True]


def test_a_benchmark_that_could_match_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="no passage of 8 words"):
        stage_for(tmp_path, words=[{"q": "too short"}])


sentences = st.lists(st.lists(st.sampled_from(["a", "b", "한", "x1"]), max_size=8), max_size=8)


@given(passages=sentences, documents=sentences)
def test_counts_agree_with_plain_python(tmp_path_factory, passages, documents):
    def runs(words, size):
        return [words[at : at + size] for at in range(len(words) - size + 1)]

    passages = [["a", "b"], *passages]
    settings = {"ngram_words": {"default": 4}, "min_words": 2}
    stage = stage_for(tmp_path_factory.mktemp("b"), settings, b=[{"q": " ".join(words)} for words in passages])
    sought = [run for words in passages for run in runs(words, 4) or [words]]
    expected = [sum(run in sought for size in (2, 3, 4) for run in runs(words, size)) for words in documents]
    assert np.array_equal(stage.apply(batch(map(" ".join, documents))).checks[0].value, expected)
