"""The knowledge base: its folder, its tables and the view that linking reads."""
