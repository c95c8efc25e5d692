"""The readers of JSON Lines and Parquet, which a run and the training commands share."""
