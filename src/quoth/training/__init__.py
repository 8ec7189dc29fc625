"""Fine-tuning and pre-training: recipes, data, the loop, and the run folders that they fill."""
