"""Extractive question answering: the exact words, their place, and an honest confidence."""
