"""What only the papers need: their encoders, selectors and baselines, and scores and grids."""
