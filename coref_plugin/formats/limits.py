"""Limits on input. Each is far above the largest value in any corpus that we read."""

CHARACTERS = 100_000_000
"""In one line, or in a file that has to be read whole (text, JSON, XML)."""

WORDS = 2_000_000
"""In one document."""

TOO_MANY_WORDS = f"the document is over the limit of {WORDS:,} words"

NESTING = 1_000
"""Mentions that are open at one word, and XML elements that are open at once."""
