"""Turn spans into queries, with what the rest of their document says about each."""
