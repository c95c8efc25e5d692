decontaminate:
  # A name for each benchmark, with its file or folder: {medqa: benchmarks/medqa.jsonl}.
  benchmarks: {}
  # A document that shares this many words in a row with a benchmark is dropped. 13 is GPT-3's value. A Korean word
  # includes its particles, so 8 say about as much.
  ngram_words: {default: 13, ko: 8}
  # A shorter passage must appear whole, and one shorter than this is ignored: it would match by chance.
  min_words: 8
