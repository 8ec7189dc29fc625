"""Makes a reader faster: remove attention heads and neurons, then gate the tokens."""
