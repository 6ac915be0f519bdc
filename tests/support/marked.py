import re


def parse(marked):
    """A text in which `[1 words]` is a mention of entity 1."""
    text, opened, clusters = "", [], {}
    for piece in re.split(r"(\[\d |\])", marked):
        if piece == "]":
            entity, start = opened.pop()
            clusters.setdefault(entity, []).append((start, len(text)))
        elif piece.startswith("["):
            opened.append((piece, len(text)))
        else:
            text += piece
    return text, list(clusters.values())
