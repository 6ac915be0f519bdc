"""The Penn Treebank's spellings of brackets and quotation marks, which CoNLL files keep."""

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": "“", "''": "”"}


def unescaped(word: str) -> str:
    return _ESCAPES.get(word, word)
