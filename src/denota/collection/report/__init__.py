"""What a collection adds up to."""
