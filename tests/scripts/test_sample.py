from itertools import product

from scripts.sample import sample_pages, write_sample


def test_every_language_and_domain_has_a_page_that_is_kept():
    kept = {(page.language, page.domain) for page in sample_pages() if page.fate == "kept"}
    assert kept == set(product(["en", "ko"], ["finance", "law", "medical", "other"]))


def test_each_filtering_stage_has_a_page_to_drop():
    stages = {page.fate.partition("/")[0] for page in sample_pages()}
    assert stages >= {"read", "url", "extract", "optout", "language", "heuristics", "minhash", "uniblock", "quality"}


def test_the_shards_are_the_same_every_time(tmp_path):
    first, second = ([shard.read_bytes() for shard in write_sample(tmp_path / name)] for name in "ab")
    assert first == second
