"""Continued training on a user's files, with the settings worked out from them."""
