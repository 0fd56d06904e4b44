"""Vended credentials and remote signing."""
