tokens:
  # A tokenizer.json, or a folder that holds one. Without it the tokens column is null, because counts differ from
  # model to model.
  tokenizer: null
