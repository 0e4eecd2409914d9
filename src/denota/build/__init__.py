"""Map records to Parquet shards, reduce them, and publish a KB."""
