"""The papers' sentence encoders."""
