tokens:
  # A tokenizer.json, or a folder that holds one. Without it the tokens column is null: counts differ from model to
  # model, and tokenising costs more than all other stages together.
  tokenizer: null
