"""Read users' files: a module for each format."""
