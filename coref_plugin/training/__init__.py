"""The trainer and optimiser, starting a run, and adaptation."""
