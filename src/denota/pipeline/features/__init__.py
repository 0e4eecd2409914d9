"""Named features, in groups that each fill their columns for all the candidates of a batch at once."""
