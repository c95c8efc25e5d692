import random
from functools import reduce
from itertools import chain

import datasketch
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.text import NO_WORD, split_words
from lpdata.stages.minhash import MinHash, _minima, _summarise, similarity
from lpdata.stages.support.shingles import Shingles
from tests.stage_kit import batch, build

STAGE = build(MinHash)


def hashed(texts):
    return STAGE.apply(batch(texts)).columns


def are_duplicates(firsts, seconds):
    a, b = hashed(firsts), hashed(seconds)
    keys = [np.frombuffer(b"".join(side["bands"].to_pylist()), "<u8").reshape(len(firsts), -1) for side in (a, b)]
    agree = similarity(a["signature"], b["signature"]) >= STAGE.settings.min_similarity
    return (keys[0] == keys[1]).any(axis=1) & agree


def jaccard(first, second):
    a, b = ({tuple(words[at : at + 5]) for at in range(len(words) - 4)} for words in (first.split(), second.split()))
    return len(a & b) / len(a | b)


def planted(target, pairs=1000):
    """Pairs of 570 shingles each, with exactly the target similarity."""
    chance, own = random.Random(target), round(570 * (1 - target) / (1 + target))
    sources = [[f"w{chance.getrandbits(24)}" for _ in range(574 + own)] for _ in range(pairs)]
    return [" ".join(words[:-own]) for words in sources], [" ".join(words[own:]) for words in sources]


@pytest.mark.parametrize(("target", "least", "most"), [(0.9, 0.99, 1), (0.5, 0, 0)])
def test_planted_pairs_against_exact_jaccard(target, least, most):
    firsts, seconds = planted(target)
    assert jaccard(firsts[0], seconds[0]) == pytest.approx(target)
    assert least <= are_duplicates(firsts, seconds).mean() <= most
    estimates = similarity(hashed(firsts)["signature"], hashed(seconds)["signature"])
    assert estimates.mean() == pytest.approx(target, abs=0.01)


def test_bands_find_as_many_candidates_as_datasketch():
    settings, pairs = STAGE.settings, planted(14 / 19, pairs=200)
    hashes = settings.bands * settings.rows
    runs = [[" ".join(words[at : at + 5]).encode() for at in range(570)] for words in map(str.split, chain(*pairs))]
    theirs = np.array([one.hashvalues for one in datasketch.MinHash.bulk(runs, num_perm=hashes)])
    theirs = theirs.reshape(2, -1, settings.bands, settings.rows)
    ours = [np.frombuffer(b"".join(hashed(side)["bands"].to_pylist()), "<u8").reshape(len(side), -1) for side in pairs]
    found = (theirs[0] == theirs[1]).all(axis=2).any(axis=1).mean()
    assert 0.5 < found < 0.9
    assert (ours[0] == ours[1]).any(axis=1).mean() == pytest.approx(found, abs=0.1)


def test_digits_count_but_case_and_punctuation_do_not():
    def report(base):
        return " ".join(f"Sales of unit {unit} rose to ${base + unit}.5 million in the quarter." for unit in range(30))

    recased = report(100).upper().replace(" IN", ", IN")
    assert are_duplicates([report(100)] * 2, [report(200), recased]).tolist() == [False, True]


def test_short_texts_stay_apart():
    texts = ["", "?", "!", "yes", "no", "예", "one two three four", "one two three five"]
    assert len(set(hashed(texts)["bands"].to_pylist())) == len(texts)


def test_stored_hashes_keep_their_meaning():
    """If this fails, indexes that users hold no longer match: raise the scheme's version."""
    columns = hashed(["The court held that 제1조 does not apply to 12 claims.", "short"])
    assert STAGE.settings.scheme["version"] == 1
    stored = [columns["bands"][row].as_py()[-4:] + columns["signature"][row].as_py()[:4] for row in (0, 1)]
    assert [value.hex() for value in stored] == ["a2965138e60d383c", "bc3d6df26715038f"]


texts = st.lists(st.text() | st.text("ab한漢 -\n"))


@given(texts)
def test_a_text_hashes_alike_in_any_batch(texts):
    assert hashed(texts)["bands"].to_pylist() == [hashed([text])["bands"][0].as_py() for text in texts]


@given(texts, st.integers(1, 4))
def test_shingles_agree_with_plain_python(texts, size):
    words = split_words(pa.array(texts, pa.string()))
    spoken = [own[own != NO_WORD].tolist() for own in np.split(words.hashes, words.offsets[1:])[:-1]]
    runs = [[tuple(own[at : at + size]) for at in range(len(own) - size + 1)] for own in spoken]
    hashes, offsets = Shingles.of(words, size)
    assert np.diff(offsets).tolist() == list(map(len, runs))
    flat = [run for own in runs for run in own]
    assert len(set(zip(flat, hashes, strict=True))) == len(set(flat)) == len(set(hashes))


@given(texts)
def test_a_signature_depends_on_the_set_of_shingles_alone(texts):
    stage, words = build(MinHash, shingle_words=1), ["word", *texts]
    columns = stage.apply(batch([" ".join(words), " ".join(sorted(words * 2))])).columns
    assert columns["signature"][0] == columns["signature"][1]


def split_mix(value):
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        value = (value ^ value >> shift) * factor % 2**64
    return value ^ value >> 31


@given(st.lists(st.lists(st.integers(0, 2**32 - 1), min_size=1, max_size=70)), st.integers(1, 6))
def test_minima_agree_with_plain_python(texts, permutations):
    seeds = [split_mix((number + 1) * 0x9E3779B97F4A7C15 % 2**64) for number in range(permutations)]
    expected = [[min(((seed | 1) * x + (seed >> 32)) % 2**32 for x in own) for seed in seeds] for own in texts]
    shingles, offsets = np.array([x for own in texts for x in own], np.uint32), np.cumsum([0, *map(len, texts)])
    assert _minima(shingles, offsets, permutations).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 2**32 - 1), min_size=6, max_size=6)))
def test_bands_and_signatures_agree_with_plain_python(minima):
    def key(band, rows):
        return reduce(lambda key, row: split_mix(key ^ row), rows, (band + 1) * 0x9E3779B97F4A7C15 % 2**64)

    keys, signatures = _summarise(np.array(minima, np.uint32).reshape(-1, 6), 2, 3)
    assert keys.tolist() == [[key(0, own[:3]), key(1, own[3:])] for own in minima]
    pairs = [zip(own[::2], own[1::2], strict=True) for own in minima]
    assert signatures.tolist() == [[split_mix(a) & 0xF0 | split_mix(b) & 0x0F for a, b in own] for own in pairs]
