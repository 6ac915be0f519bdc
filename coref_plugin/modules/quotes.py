"""Follows quotation marks through a text, to tell one turn of a dialogue from the next."""

from dataclasses import dataclass

_CLOSERS = {"“": "”", "„": "“", "«": "»", "``": "''", "「": "」", '"': '"', "‘": "’", "'": "'"}
_ALSO_APOSTROPHES = frozenset("'’")


@dataclass
class QuoteTracker:
    """`turn` goes up at each opening and each closing mark, so it is odd inside a quotation."""

    turn: int = 0
    opener: str = ""

    def read(self, sentence: list[str]) -> list[int]:
        """The turn of each word."""
        turns = []
        for index, word in enumerate(sentence):
            if word in _CLOSERS or word == _CLOSERS.get(self.opener):
                self._mark(word, sentence[index - 1] if index else "", index == len(sentence) - 1)
            turns.append(self.turn)
        return turns

    def _mark(self, mark: str, previous: str, ends_sentence: bool) -> None:
        if mark in _ALSO_APOSTROPHES and previous[-1:].isalnum():
            return
        opens_sentence = not previous and not ends_sentence
        if mark == self.opener and (opens_sentence or _CLOSERS[mark] != mark):
            self.turn += 2  # a speech of several paragraphs opens each and closes only the last
        elif mark == _CLOSERS.get(self.opener):
            self.turn += 1
            self.opener = ""
        elif not self.opener and not (ends_sentence and _CLOSERS[mark] == mark):
            self.turn += 1
            self.opener = mark
