"""Trained models as linking runs them: plain arrays, with no training library."""
