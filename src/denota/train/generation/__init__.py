"""The parts of `denota.train.generated`: frames, what fills their slots, and manners of writing."""
