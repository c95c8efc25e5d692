import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import load_config
from scripts.write_defaults import REFERENCE, reference


@pytest.fixture
def config_file(tmp_path):
    def write(content):
        (tmp_path / "config.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "config.yaml"

    return write


def test_overrides_beat_the_file_which_beats_the_defaults(config_file):
    file = config_file("lines: {min_pages: 5, min_own_share: 0.25}")
    lines = load_config(file, ["lines.min_pages=7", "lines.min_pages=9"]).lines
    assert (lines.min_pages, lines.min_own_share) == (9, 0.25)
    assert lines.group_megabytes == load_config().lines.group_megabytes


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbflines:\r\n  min_pages: 5\r\n",
        "lines:\n  min_pages: 5\n".encode("utf-16"),
        "lines.min_pages: 5",
        "lines:\n  min_pages: '5'\nquality:\n  min_score:\n    # en: 0.5\nurl:\n  blocklists:\n    # - ours.txt\n",
    ],
)
def test_a_file_means_the_same_however_it_is_saved(config_file, content):
    assert load_config(config_file(content)) == load_config(None, ["lines.min_pages=5"])


def test_comments_alone_and_a_copy_of_the_defaults_change_nothing(config_file):
    assert load_config(config_file("# nothing yet\n")) == load_config(REFERENCE) == load_config()


def test_a_list_may_be_written_with_commas():
    config = load_config(None, ["language.keep=en, no", "domain.keep=law", "plugins=mine:Stage"])
    assert (config.language.keep, config.domain.keep) == (("en", "no"), ("law",))
    assert config.plugins[0].stage == "mine:Stage"


def test_one_value_sets_every_language():
    overrides = ["quality.max_junk=0.4", "quality.max_junk.ko=0.2", "heuristics.rules.min_words=null"]
    config = load_config(None, [*overrides, "uniblock.models=null"])
    assert config.quality.max_junk == {"default": 0.4, "en": 0.4, "ko": 0.2}
    assert set(config.heuristics.rules["min_words"].values()) == set(config.uniblock.models.values()) == {None}


def test_narrowing_the_languages_leaves_a_file_valid(config_file):
    file = config_file("language: {keep: [en, de]}\nquality: {min_score: {de: 0.5}}")
    assert load_config(file, ["language.keep=en"]).language.keep == ("en",)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("qualty.min_score=1", "unknown config key qualty; did you mean quality?"),
        ("lines.enable=false", "did you mean lines.enabled?"),
        ("heuristics.rules.min_wrds.en=3", "did you mean heuristics.rules.min_words?"),
        ("quality.min_score.kr=0.5", "quality.min_score.kr names no language of language.keep (en, ko)"),
        ("domain.models.eng=null", "domain.models.eng names no language"),
        ("heuristics.rules.min_words.default=100", "changes nothing"),
        ("heuristics.rules.max_words=false", "takes a number, not false"),
        ("quality=false", "quality.enabled=false"),
        ("language=null", "language.enabled=false"),
        ("language.min_score=65", "language.min_score: Input should be less than or equal to 1"),
        ("url.blocklists=", "KEY=VALUE"),
        ("url.blocklists=[a", "is not valid UTF-8 YAML"),
    ],
)
def test_a_wrong_override_is_named(override, message):
    with pytest.raises(InputError) as refusal:
        load_config(None, [override])
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("lines:\n  min_pages: 4\nlines:\n  min_pages: 5\n", 'line 3, .* duplicate key "lines"$'),
        ("lines:\n\tmin_pages: 4\n", "line 2"),
        ("# 설정\n".encode("cp949"), "not valid UTF-8"),
        ("pii:\n  kinds:\n  # - email\n", "pii.kinds has no value"),
        ("", "is empty"),
        ("lines.min_pages=4", "must hold `section:` headings"),
    ],
)
def test_a_wrong_file_is_named(config_file, content, message):
    with pytest.raises(InputError, match=message):
        load_config(config_file(content))


def test_the_reference_of_settings_is_current():
    assert REFERENCE.read_text() == reference(), "run `make defaults`"
