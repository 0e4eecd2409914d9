"""The two published methods, as other compositions of the stages, and the features that only they use."""
