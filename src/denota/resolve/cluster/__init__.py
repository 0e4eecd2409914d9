"""Group the names that no KB has."""
