import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.stages.url import UrlFilter
from tests.stage_kit import batch, build, failures


def rules(url, **settings):
    return failures(build(UrlFilter, **settings).apply(batch([""], url=pa.array([url], pa.string()))))


@pytest.mark.parametrize(
    ("url", "rule"),
    [
        ("https://freeporn.example/", "adult_words"),
        ("https://videos.example/busty-milf-xxx", "adult_words"),
        ("https://lucky-casino777.example/", "gambling_words"),
        ("https://바카라.example/", "gambling_words"),
        ("https://blog.example/free-spins-no-deposit", "gambling_words"),
    ],
)
def test_word_rules_drop(url, rule):
    assert rules(url) == [rule]
    assert rules(url, word_rules=[]) == []


@pytest.mark.parametrize(
    "url",
    [
        "https://www.sussex.ac.uk/",
        "https://clinic.example/breast-cancer/sex-after-surgery",
        "https://news.example/court-ruling-on-xxx-porn-site",
        "https://news.example/online-casino-real-money-revenue",
        "https://gamblingcommission.gov.uk/",
        "https://gambling-addiction.example/",
        "https://alphabet.example/super-bowl-xxx",
        None,
    ],
)
def test_word_rules_spare(url):
    assert rules(url) == []


def test_an_allowlist_beats_blocklists_and_word_rules(tmp_path):
    (tmp_path / "block").write_text("casino.example\nspam.example\n")
    (tmp_path / "allow").write_text("casino.example/reports\n")
    lists = {"blocklists": [str(tmp_path / "block")], "allowlists": [str(tmp_path / "allow")]}
    assert rules("https://casino.example/play", **lists) == ["blocklist", "gambling_words"]
    assert rules("https://casino.example/reports/2024", **lists) == []


def test_an_edited_list_is_compiled_again(tmp_path):
    for entry, expected in (("a.test", ["blocklist"]), ("b.test", [])):
        (tmp_path / "block").write_text(entry)
        assert rules("https://a.test/", blocklists=[str(tmp_path / "block")]) == expected


def test_a_missing_list_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        build(UrlFilter, blocklists=[str(tmp_path / "absent")])


def test_part_of_ut1_serves_the_default_categories_but_not_a_misspelt_one(tmp_path):
    (tmp_path / "adult").mkdir()
    (tmp_path / "adult/domains").write_text("a.test\n")
    assert rules("https://a.test/", blocklists=[str(tmp_path)]) == ["blocklist"]
    with pytest.raises(InputError, match="gamblng"):
        build(UrlFilter, blocklists=[str(tmp_path)], categories=["adult", "gamblng"])
