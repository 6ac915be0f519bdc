"""Prediction over a corpus: read past bad input, share the work, resume, and write in order."""
