"""Write results: a module for each format."""
