"""Clustering, selectors and ordering: NumPy in, indices out."""
