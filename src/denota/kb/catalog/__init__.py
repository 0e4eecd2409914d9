"""The KBs that a user names: where they are, what was added to them, and all of them as one."""
