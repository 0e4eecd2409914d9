"""What the explorer's pages show, as plain data. No page reads more of a large collection than it must."""
