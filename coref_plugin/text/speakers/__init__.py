"""Who says each part of a raw text: labelled turns, captions and mail."""
