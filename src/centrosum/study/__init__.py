"""Records, units and a codebook, as one value."""
