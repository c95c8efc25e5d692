"""Count each document's tokens with the tokenizer of the model that it is meant for."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import pyarrow as pa

from lpdata.models.support.errors import InputError, missing_extra
from lpdata.models.support.folder import locate
from lpdata.stages.base import Asset, Outcome, Settings, Stage

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer


class TokensSettings(Settings):
    tokenizer: Asset | None = None
    """This names a tokenizer.json, or a folder that holds one. Without it the tokens column is null, because counts
    differ from model to model."""


class Tokens(Stage[TokensSettings]):
    name = "tokens"
    columns: ClassVar = {"tokens": pa.int32()}

    def prepare(self, cache: Path) -> TokensSettings:
        _ = self._tokenizer
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        if self._tokenizer is None:
            return Outcome(columns={"tokens": pa.nulls(len(documents), pa.int32())})
        # `encode_batch` would start a thread for each core, and Spark already runs a worker on each.
        encode = partial(self._tokenizer.encode, add_special_tokens=False, padding=None, truncation=None)
        counts = [len(encode(text)) for text in documents["text"].fill_null("").to_pylist()]
        return Outcome(columns={"tokens": pa.array(counts, pa.int32())})

    @cached_property
    def _tokenizer(self) -> "CompiledTokenizer | None":
        return _load(locate(self.settings.tokenizer)) if self.settings.tokenizer else None


def _load(path: Path) -> "CompiledTokenizer":
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise missing_extra("hub", "tokens.tokenizer") from error
    file = path / "tokenizer.json" if path.is_dir() else path
    try:
        return Tokenizer.from_str(file.read_text("utf-8-sig")).compile()
    except (OSError, ValueError) as error:
        raise InputError(f"tokens.tokenizer: {file} cannot be read as a tokenizer.json: {error}") from error
