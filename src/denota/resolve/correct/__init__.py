"""The user's corrections, which overrule every model."""
