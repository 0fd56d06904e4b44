"""Starts Tarn and Java programs for the examples and the end-to-end tests."""
