"""The output folder: its manifests, index and removals, and how a dump enters it. Nothing here needs Spark."""
