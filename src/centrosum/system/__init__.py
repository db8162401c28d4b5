"""Files, locks, the cache and the cores."""
