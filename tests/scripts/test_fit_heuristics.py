from typing import get_args

import numpy as np

from lpdata.pipeline.config.settings import load_config
from lpdata.stages.heuristics.settings import Rule
from scripts.fit_heuristics import PUBLISHED, fit, main, share_kept


def test_every_rule_has_a_published_threshold():
    assert list(PUBLISHED) == list(get_args(Rule))


def test_thresholds_loosen_for_the_most_demanding_source_and_never_tighten():
    unmeasured = {rule[4:]: np.full(101, np.nan) for rule in PUBLISHED} | {"leeway": 1}
    short = unmeasured | {"words": np.arange(101), "hash_signs": np.zeros(101)}
    repetitive = unmeasured | {"duplicate_5grams": np.linspace(0, 0.5, 101)}
    thresholds = fit([short, repetitive], loss=0.25)
    assert thresholds == PUBLISHED | {"min_words": 25, "max_duplicate_5grams": 0.38}
    assert share_kept(short, thresholds) == 1 - 25 / 101


def test_the_output_is_a_config(tmp_path, capsys):
    texts, config = tmp_path / "statutes.txt", tmp_path / "de.yaml"
    texts.write_text("Eigentum verpflichtet den Inhaber.\n")
    main("de", [texts])
    config.write_text(capsys.readouterr().out)
    assert load_config(config, ["language.keep=de"]).heuristics.rules["min_words"]["de"] == 4
