"""Read labelled documents, to train or to evaluate on."""
