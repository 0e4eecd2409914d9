"""Bulk work: a collection of files, linked in batches, by several processes and through a spool."""
