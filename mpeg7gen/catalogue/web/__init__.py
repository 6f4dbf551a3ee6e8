"""The catalogue as web pages."""
