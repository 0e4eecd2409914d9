"""The many texts that a Python program feeds to a linker: streams and data frames."""
