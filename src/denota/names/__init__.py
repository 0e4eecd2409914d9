"""What a name is made of, how else it is written, and whether two are one."""
