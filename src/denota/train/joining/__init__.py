"""Train the model that joins a list's entries to their namesakes in other layers."""
