"""The papers' selectors and baselines. `centrosum.selection` lists them by name."""
