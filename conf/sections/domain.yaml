domain:
  models:  # one for each kept language; null files all of a language's documents under `other`
    en: bundled:domain-en
    ko: bundled:domain-ko
  keep: null  # such as [finance, law, medical]; null writes every domain, `other` too
