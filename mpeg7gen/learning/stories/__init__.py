"""Fitting the parts of the model for news stories."""
