"""The seam between searching and models: names, model folders, ensembles and confidence."""
