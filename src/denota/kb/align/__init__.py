"""Find what two layers both have: by id, by what a list says, and else by name, position and region."""
