"""Named features, in groups that each fill their columns for all of a passage's candidates at once."""
