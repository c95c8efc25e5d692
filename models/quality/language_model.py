"""A KenLM model with the tokeniser that its text went through."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.quality.kneser_ney import write_arpa
from lpdata.models.quality.model import Floats
from lpdata.models.quality.tokeniser import Tokeniser, lines_of
from lpdata.models.support.errors import InputError, missing_extra

try:
    import kenlm
except ImportError as error:
    raise missing_extra("train", "scoring with KenLM") from error

_TEXTS_AT_ONCE = 2000


class LanguageModel:
    """Without a tokeniser, white space divides the words."""

    def __init__(self, path: Path, tokeniser: Tokeniser | None) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(str(path), config)
        except OSError as error:
            raise InputError(f"{path} is not a KenLM model: {' '.join(str(error).split())}") from error
        self._tokeniser = tokeniser

    @classmethod
    def fit(cls, texts: Sequence[str], tokeniser: Tokeniser, order: int) -> "LanguageModel":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.arpa")
            write_arpa(tokeniser.split([line for text in texts for line in lines_of(text)]), order, path)
            return cls(path, tokeniser)

    def predict(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """Give each text's negative log10 probability and its number of tokens. A line's end counts as a token."""
        batches = [self._measure(texts[at : at + _TEXTS_AT_ONCE]) for at in range(0, len(texts), _TEXTS_AT_ONCE)]
        loss, tokens = np.concatenate(batches).T
        return loss, tokens

    def log_perplexity(self, texts: Sequence[str]) -> Floats:
        loss, tokens = self.predict(texts)
        return loss / tokens

    def _measure(self, texts: Sequence[str]) -> Floats:
        documents = [lines_of(text) or [""] for text in texts]
        lines = [line for document in documents for line in document]
        split = self._tokeniser.split(lines) if self._tokeniser else pc.utf8_split_whitespace(pa.array(lines))
        loss = [-self._model.score(line) for line in pc.binary_join(split, " ").to_pylist()]
        measures = np.column_stack([loss, pc.list_value_length(split).to_numpy() + 1])
        return np.add.reduceat(measures, np.cumsum([0, *map(len, documents[:-1])]))
