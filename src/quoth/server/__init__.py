"""The HTTP API and the web page that `quoth serve` runs."""
