"""Published corpora: their folders, splits and oddities."""
