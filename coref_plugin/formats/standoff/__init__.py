"""Formats that keep the annotation apart from the text."""
