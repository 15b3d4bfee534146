"""Each game's part of the compiler: its frame and its checks."""
