"""Languages, normal forms, tokens and terms."""
