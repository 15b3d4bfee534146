"""The methods that look for playthroughs. They refute nothing and what they find is replayed, so none is trusted."""
