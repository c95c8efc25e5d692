quality:
  models:  # one for each kept language; null leaves a language's documents unscored, and keeps them
    en: bundled:quality-en
    ko: bundled:quality-ko
  # Drops spam, word salad and keyword stuffing. docs/models/quality.md shows what each value keeps.
  max_junk: {default: 0.5, en: 0.1, ko: 0.2}
  # The score favours teaching text, so a cut on it costs annual reports and judgments first.
  min_score: {default: 0.0}
