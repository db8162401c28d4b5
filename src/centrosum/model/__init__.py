"""The models that a summary is made with, opened together."""
