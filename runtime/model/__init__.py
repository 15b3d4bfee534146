"""The compiled book as types, and the ways of reading one."""
