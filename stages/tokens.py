"""Count each document's tokens with the tokenizer of the model that it is meant for."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from models.errors import InputError, missing_extra
from models.folder import locate
from stages.base import Asset, Outcome, Settings, Stage

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class TokensSettings(Settings):
    tokenizer: Asset | None


class Tokens(Stage[TokensSettings]):
    name = "tokens"
    columns = {"tokens": pa.int32()}

    def prepare(self, cache: Path) -> TokensSettings:
        _ = self._tokenizer
        return self.settings

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        if self._tokenizer is None:
            return Outcome(columns={"tokens": pa.nulls(len(documents), pa.int32())})
        # One text at a time, because an encoding takes a hundred times the memory of its text.
        encode, texts = self._tokenizer.encode_batch_fast, documents["text"].fill_null("").to_pylist()
        counts = [len(encode([text], add_special_tokens=False)[0]) for text in texts]
        return Outcome(columns={"tokens": pa.array(counts, pa.int32())})

    @cached_property
    def _tokenizer(self) -> "Tokenizer | None":
        return _load(locate(self.settings.tokenizer)) if self.settings.tokenizer else None


def _load(path: Path) -> "Tokenizer":
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # Spark already runs a worker on each core
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise missing_extra("hub", "tokens.tokenizer") from error
    file = path / "tokenizer.json" if path.is_dir() else path
    try:
        tokenizer = Tokenizer.from_buffer(file.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"tokens.tokenizer: {file} cannot be read as a tokenizer.json: {error}") from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
