"""Scores, judges, experiment grids and analyses."""
