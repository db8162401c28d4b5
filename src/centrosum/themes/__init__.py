"""From sentences and their vectors to themes, and one assignment of the first to the second."""
