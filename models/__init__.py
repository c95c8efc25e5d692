"""Fitting, saving and prediction for each model, and the text kernels that they share."""
