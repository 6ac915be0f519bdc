"""Raw text to a Document: words, sentences, and the offsets that lead back to the text."""
