"""Reports, each one HTML file that needs no network."""
