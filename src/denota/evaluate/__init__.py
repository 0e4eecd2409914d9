"""Score answers against labelled documents."""
