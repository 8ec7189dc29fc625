"""Makes a reader faster: remove attention heads and neurons, refit what is left, then distil."""
