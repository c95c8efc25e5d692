"""Benchmarks. Run them on a machine that is otherwise idle."""
