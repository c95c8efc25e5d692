import pytest
from tokenizers import Padding, Tokenizer, Truncation, models, pre_tokenizers, processors

from lpdata.models.support.errors import InputError
from lpdata.stages.tokens import Tokens
from tests.stage_kit import batch, build


def test_counts_ignore_padding_truncation_and_special_tokens(tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "<s>": 1}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single=[{"ids": [1]}, {"seq": "A"}])
    tokenizer.truncation, tokenizer.padding = Truncation(max_length=4), Padding(length=4)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    for name in (tmp_path, tmp_path / "tokenizer.json"):
        outcome = build(Tokens, tokenizer=str(name)).apply(batch(["One, two, 셋.", "one", ""]))
        assert outcome.columns["tokens"].to_pylist() == [6, 1, 0]


def test_without_a_tokenizer_counts_are_null():
    assert build(Tokens).apply(batch(["one"])).columns["tokens"].to_pylist() == [None]


@pytest.mark.parametrize("content", [b"\x0a\xff", b'{"a": 1}'])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "tokenizer.model").write_bytes(content)
    with pytest.raises(InputError, match=r"cannot be read as a tokenizer\.json"):
        build(Tokens, tokenizer=str(tmp_path / "tokenizer.model"))
