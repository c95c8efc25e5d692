import numpy as np

from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.spacing import Spacing, to_contexts
from scripts.bundle.spacing import breaks_in, fit
from tests.pdf_kit import reader

SENTENCE = "법원은 피고에게 청구의 취지대로 이행할 것을 권고할 수 있고 피고는 서면으로 이의신청을 할 수 있다."


def test_a_saved_spacing_model_knows_the_text_that_it_was_fitted_on(tmp_path):
    contexts, is_space = breaks_in([SENTENCE])
    assert is_space.sum() == SENTENCE.count(" ")
    fit([(contexts, is_space)] * 5).save(tmp_path)
    assert np.array_equal(Spacing.load(tmp_path).predict(contexts), is_space)


def test_a_doubtful_break_follows_the_habit_of_its_document():
    doubtful = ("관련 통화", "정책을 논의")
    at_spaces = [("하기로 하였다.", "그러나 물가는")] * 50
    inside_words = [("이를 결정하", "였다고 한다")] * 50
    assert reader().spacing.predict(to_contexts([doubtful, *at_spaces]))[0]
    assert not reader().spacing.predict(to_contexts([doubtful, *inside_words]))[0]


def test_a_saved_lexicon_has_the_commoner_spelling(tmp_path):
    Lexicon.fit(["a follow-up email"] * 5 + ["a followup e-mail"] * 3).save(tmp_path)
    lexicon = Lexicon.load(tmp_path)
    assert lexicon.has_hyphen("follow", "up")
    assert not lexicon.has_hyphen("e", "mail")
