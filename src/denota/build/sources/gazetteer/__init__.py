"""Places: the built-in world gazetteer and GeoNames' own files."""
