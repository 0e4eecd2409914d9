"""Find the entities that each query may mean."""
