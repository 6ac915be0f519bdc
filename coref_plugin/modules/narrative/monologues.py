"""Within one voice, each "I" is the same person, and no "you" is that person.

The linker has learnt from conversations too, and without speakers it may take any text for one.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, count

from more_itertools import sliding_window, split_when

from coref_plugin.document import Document, Span
from coref_plugin.modules.findings import Findings
from coref_plugin.modules.narrative.tags import reports
from coref_plugin.text.english.quotations import paragraph_starts, quotations
from coref_plugin.text.english.words import is_a

_SURE = 0.9  # a rough confidence for a mention that is moved
_LONGEST_SILENCE = 300  # words without an "I" or a "you"
_TURN_MARKS = ("-", "–", "—", ">")


class Monologues:
    """The entities that it starts have the ids below `below`."""

    def __init__(self, findings: Findings, below: int) -> None:
        self._findings = findings
        ids = count(below - 1, -1)
        # Where an entity's "I" (True) or "you" goes, if it may not stay and has no other.
        self._opposite: defaultdict[tuple[int, bool], int] = defaultdict(lambda: next(ids))

    def revise(self, document: Document) -> None:
        """All that lies outside quotation marks."""
        words, links = document.words, self._findings.links
        marked = quotations(words, paragraph_starts(document))
        quoted = {word for (first, last), _ in marked for word in range(first, last)}
        changes = sorted([*_changes_of_voice(document), *_unmarked_speech(document)])
        spans = (
            (first, last)
            for (first, last), entity in sorted(links.items())
            if first == last and first not in quoted
            if is_a(words[first], "first_person", "second_person")
            if self._findings.type_of(entity) in ("person", None)  # no "mine" of coal
        )

        def may_differ(one: Span, other: Span) -> bool:
            is_far = other[0] - one[0] > _LONGEST_SILENCE
            return is_far or bisect_right(changes, one[0]) < bisect_right(changes, other[0])

        for voice in split_when(spans, may_differ):
            self.keep_apart(
                [span for span in voice if is_a(words[span[0]], "first_person")],
                [span for span in voice if is_a(words[span[0]], "second_person")],
            )

    def keep_apart(self, first_person: list[Span], second_person: list[Span]) -> None:
        """An entity that has both kinds stays with the kind that came first."""
        if not first_person:
            return
        links = self._findings.links
        kinds = dict.fromkeys(first_person, True) | dict.fromkeys(second_person, False)
        speaks = {links[span]: kinds[span] for span in sorted(kinds, reverse=True)}

        def gather(spans: list[Span], kind: bool, all_of_kind: list[Span]) -> None:
            own = Counter(links[span] for span in all_of_kind if speaks[links[span]] == kind)
            entity = max(own, key=own.__getitem__) if own else self._opposite[links[spans[0]], kind]
            for span in spans:
                self._findings.move(span, entity, _SURE)

        if strays := [span for span in second_person if speaks[links[span]]]:
            gather(strays, False, second_person)
        gather(first_person, True, first_person)


def _changes_of_voice(document: Document) -> Iterator[int]:
    """The sentences that may be somebody else's: an answer, or a line that is marked as a turn.

    A question that ends a paragraph, and not just a line, is more likely a letter's than a chat's.
    """
    words, text, offsets = document.words, document.text or "", document.offsets
    for start in accumulate(map(len, document.sentences[:-1])):
        if 0 < start < len(words):
            gap = text[offsets[start - 1][1] : offsets[start][0]] if offsets else ""
            *ended, lead = (gap + words[start]).splitlines() or [""]
            may_answer = len(ended) == 1 or is_a(words[start], "answer")
            is_marked = bool(ended) and lead.lstrip().startswith(_TURN_MARKS)
            if is_marked or (may_answer and words[start - 1].endswith("?")):
                yield start


def _unmarked_speech(document: Document) -> Iterator[int]:
    """Where it begins and where it ends, as in: Ann said, I agree."""
    start = 0
    for sentence in document.sentences:
        for at, (subject, verb, pause, opening) in enumerate(sliding_window(sentence, 4)):
            if pause in (",", ":") and reports(verb) and not is_a(subject, "participant"):
                if opening[:1].isupper() or is_a(opening, "participant"):
                    yield from (start + at + 1, start + len(sentence))
        start += len(sentence)
