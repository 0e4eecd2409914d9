"""TEI editions, read so that each word's place in the file is known."""
