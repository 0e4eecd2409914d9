"""Trained models as linking uses them: plain arrays, with no training library."""
