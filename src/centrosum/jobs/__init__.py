"""One run of `centrosum summarize`: many groups, resumable, shared among ranks."""
