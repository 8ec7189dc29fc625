"""How good predictions are: the official metrics, their uncertainty, and calibration."""
