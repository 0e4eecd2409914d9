"""Train linkers and recognisers."""
