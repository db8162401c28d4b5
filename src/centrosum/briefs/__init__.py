"""Documents, and summaries under a ceiling on words."""
