"""Say why an answer was given. A reason is a statement that is checked, and the features that weigh it."""
