"""Formats with one word a row."""
