"""Summaries as text, JSON Lines and HTML."""
