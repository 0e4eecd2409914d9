"""The HTTP service: a web page, a JSON API, and the protocols of DBpedia Spotlight and NIF."""
