"""Read documents and write results."""
