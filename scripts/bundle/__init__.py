"""Rebuilds the bundled models from a data folder: `python -m scripts.bundle.<kind> DATA`."""
