"""Benchmark and training corpora."""
