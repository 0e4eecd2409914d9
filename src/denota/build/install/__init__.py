"""Put a KB where it is found by name, from a Wikipedia or an archive, and make such archives."""
