"""The subword tokeniser that the n-gram models share, so that they need no word splitter for each language."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from lpdata.models.support.errors import InputError, missing_extra

try:
    import sentencepiece
except ImportError as error:
    raise missing_extra("train", "training a tokeniser") from error

_MOST_TRAINING_LINES = 60_000
_DIGIT = re.compile(r"\d")


class Tokeniser:
    """This is SentencePiece BPE. All figures are alike to it, so that a table is not taken for gibberish."""

    def __init__(self, processor: sentencepiece.SentencePieceProcessor, *, fold_digits: bool = True) -> None:
        self._processor = processor
        self._fold_digits = fold_digits
        self.pieces = pa.array(processor.id_to_piece(list(range(len(processor)))), pa.string())

    @classmethod
    def fit(cls, texts: Sequence[str], vocabulary: int) -> "Tokeniser":
        """`vocabulary` is an upper bound: a small sample gives fewer pieces."""
        lines = [line for text in texts for line in lines_of(text)]
        sample = (_DIGIT.sub("0", line[:1000]) for line in lines[:: len(lines) // _MOST_TRAINING_LINES + 1])
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=sample,
                model_writer=model,
                model_type="bpe",
                vocab_size=vocabulary,
                hard_vocab_limit=False,
                byte_fallback=True,
                num_threads=1,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise InputError(f"cannot train a tokeniser of {vocabulary:,} pieces on this text: {error}") from error
        return cls(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()))

    @classmethod
    def load(cls, path: Path) -> "Tokeniser":
        """Load a SentencePiece model that was made elsewhere. It gets the text with its digits unchanged."""
        try:
            return cls(sentencepiece.SentencePieceProcessor(model_file=str(path)), fold_digits=False)
        except (OSError, RuntimeError) as error:
            raise InputError(f"{path} is not a SentencePiece model: {error}") from error

    def split(self, lines: Sequence[str]) -> pa.ListArray:
        folded = [_DIGIT.sub("0", line) for line in lines] if self._fold_digits else list(lines)
        numbers = pa.array(self._processor.encode(folded, num_threads=1), pa.list_(pa.int32()))
        return pa.ListArray.from_arrays(numbers.offsets, self.pieces.take(numbers.values))


def lines_of(text: str) -> list[str]:
    """The "sentences" of an n-gram model are the lines that are not blank."""
    return [line for line in text.splitlines() if line.strip()]
