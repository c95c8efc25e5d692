"""Good and Bad KenLM (Kim et al., arXiv 2409.09613): good text is like the good corpus and unlike the bad one."""

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.preprocessing import scale

from lpdata.models.quality.language_model import LanguageModel
from lpdata.models.quality.model import Floats
from lpdata.models.quality.tokeniser import Tokeniser

GOOD_WEIGHT = 0.7  # This is the paper's.
CHARACTERS_READ = 4000
# These suit tens of megabytes of text. The paper has 6 and 65,536, for gigabytes.
ORDER = 4
VOCABULARY = 16_000


@dataclass(frozen=True)
class Teacher:
    good: LanguageModel
    bad: LanguageModel

    @classmethod
    def fit(cls, good: Sequence[str], bad: Sequence[str], order: int, vocabulary: int) -> "Teacher":
        tokeniser = Tokeniser.fit([*good, *bad], vocabulary)
        return cls(LanguageModel.fit(good, tokeniser, order), LanguageModel.fit(bad, tokeniser, order))

    def predict(self, texts: Sequence[str]) -> Floats:
        """Higher is better. The scores are standardised among `texts`, so they compare only with each other."""
        openings = [text[:CHARACTERS_READ] for text in texts]
        good, bad = (scale(model.log_perplexity(openings)) for model in (self.good, self.bad))
        return (1 - GOOD_WEIGHT) * bad - GOOD_WEIGHT * good
