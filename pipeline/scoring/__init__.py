"""Extract and score documents one by one, without a run."""
