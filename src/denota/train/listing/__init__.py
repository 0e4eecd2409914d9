"""Examples under made-up lists that are shaped like those that users keep."""
