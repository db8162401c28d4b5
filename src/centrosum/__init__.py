"""Unsupervised summaries with evidence."""
