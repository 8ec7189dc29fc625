"""Passages, their ranking, and when to stop reading."""
