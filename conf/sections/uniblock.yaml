uniblock:
  # A folder from `lpdata train uniblock` for each kept language. With null, the language is not scored.
  models: {en: "bundled:uniblock-en", ko: "bundled:uniblock-ko"}
  # Log-likelihoods differ in scale from model to model, so null takes the threshold stored in the model, which
  # keeps 99.9% of its held-out clean text.
  min_score: {default: null, en: null, ko: null}
