"""The steps of the pipeline: an Arrow batch in, columns and checks out. No Spark, no storage."""
