"""Plumbing that every layer shares, one of each: writes, progress, jsonnet, validation."""
