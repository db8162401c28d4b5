"""Users' files, one format a file."""
