"""What the HTML report shows, worked out for its templates."""
