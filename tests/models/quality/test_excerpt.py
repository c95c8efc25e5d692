import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.quality.excerpt import excerpts

SENTENCES = [f"Clause {number} binds the tenant." for number in range(5000)]


def read(sentences):
    return excerpts(pa.array(["\n".join(sentences)]), 4000)[0].as_py().splitlines()


def test_a_long_text_is_sampled_evenly_and_keeps_its_ends():
    sample = read(SENTENCES)
    assert 3000 < len("\n".join(sample)) < 5000
    assert (sample[0], sample[-1]) == (SENTENCES[0], SENTENCES[-1])
    assert {SENTENCES.index(sentence) // 500 for sentence in sample} == set(range(10))


def test_an_edited_copy_is_read_at_the_same_sentences():
    original = set(read(SENTENCES))
    assert len(original & set(read(["Buy now.", *SENTENCES[:-150]]))) > 0.85 * len(original)


@given(st.lists(st.text("a법😀 .\n#|", max_size=400), max_size=3), st.integers(700, 2000))
def test_a_short_text_is_read_whole_without_its_markup(texts, size):
    found = excerpts(pa.array(["outside", *texts], pa.string())[1:], size)
    found.validate(full=True)
    for text, excerpt in zip(texts, found.to_pylist(), strict=True):
        if len(text.encode()) <= size:
            assert excerpt == text.replace("#", " ").replace("|", " ")
