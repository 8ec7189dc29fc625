"""Many questions at once: the resumable runner, tables, and Ray."""
