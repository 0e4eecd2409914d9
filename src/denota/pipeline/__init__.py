"""From spans to answers: expand, retrieve, rank, validate and cluster."""
