"""The shipped books and the starter templates. No code."""
