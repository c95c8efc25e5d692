"""Benchmarks, packing, and the rebuilding of the bundled models."""
