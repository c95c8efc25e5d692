"""Training labels from a language model, by the user's descriptions of the classes."""
