"""From documents to mentions."""
