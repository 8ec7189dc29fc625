"""The parts of `scripts.prune_catalogue`: its texts, and the questions written about them."""
