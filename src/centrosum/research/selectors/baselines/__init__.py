"""The first paper's baselines."""
