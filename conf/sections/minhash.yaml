minhash:
  # FineWeb's values. Two documents share a band with probability 0.9996 at similarity 0.9, 0.92 at 0.8, 0.05 at 0.5.
  bands: 14
  rows: 8
  shingle_words: 5
  # Sharing a band is not enough: the signatures must agree too, which spares pages that only share a template.
  min_similarity: 0.8
  # corpus: also drop what earlier dumps published. dump: deduplicate each dump by itself.
  scope: corpus
