"""Training the point encoder: `objective: points`."""
