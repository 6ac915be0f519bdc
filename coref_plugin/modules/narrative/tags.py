"""The narration around a quotation: whose "said" it has, and who acts beside it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from coref_plugin.document import Document, Span
from coref_plugin.text.english.person_names import gender_of, noun_gender, parsed
from coref_plugin.text.english.words import is_a, is_adverb, is_listed, is_past

_TAG = 8  # words from a quotation's end to that of "said poor Mrs. Weston"
_PAUSES = (",", ":", "—", "–", "-", "--")
_OWNS = ("'s", "’s")


class Tag(NamedTuple):
    """The subject of "said"."""

    span: Span
    entity: int
    kind: Literal["name", "pronoun", "description", "guess"]
    """Only a name is sure, and a description is as good as one for someone who has no other.
    A guess is the likeliest subject of a sentence that leads up to the quotation."""
    gender: str = ""


def reports(verb: str) -> bool:
    stems = (verb, verb[:-1], verb[:-2], verb[:-3], f"{verb[:-3]}y")
    inflected = verb.endswith(("s", "ed", "ing")) and any(
        is_listed(stem, "reporting_verbs") for stem in stems
    )
    return verb.islower() and (inflected or is_a(verb, "irregular_reporting"))


class Narration:
    """Places are words' indices, and each `end` is one past the last word that may be read."""

    def __init__(
        self,
        document: Document,
        quoted: Container[int],
        entity_of: Mapping[Span, int],
        is_person: Callable[[int], bool],
        has_name: Callable[[int], bool],
    ) -> None:
        self._words, self._quoted = document.words, quoted
        self._entity_of, self._is_person, self._has_name = entity_of, is_person, has_name
        self._sentences = list(accumulate(map(len, document.sentences), initial=0))
        self._longest_from = dict(sorted(entity_of))
        self._ending_at: defaultdict[int, list[Span]] = defaultdict(list)
        for span in sorted(entity_of):
            self._ending_at[span[1]].append(span)

    def tag(self, quotation: Span, end: int) -> Tag | None:
        """In `Bo asked, "Why?" Ann said, "No."`, Ann's "said" is the next quotation's."""
        before, after = self.tag_before(quotation[0]), self._tag_after(quotation[1], end)
        if before and after:
            following = range(after.span[1] + 1, min(after.span[1] + _TAG, end))
            mark = next((word for word in following if word in self._quoted), None)
            leads_on = mark is not None and self._words[mark - 1] in (",", ":")
            if leads_on and self._words[quotation[1] - 1] != ",":
                return before
        return after or before

    def _tag_after(self, mark: int, end: int) -> Tag | None:
        """In `"No," said Ann`, `"No," Ann laughed` and `"No," was her answer`."""
        words = self._words
        start = next((n for n in range(mark + 1, end) if words[n] not in _PAUSES), end)
        if start == end or start in self._quoted:
            return None
        runs_on = words[mark - 1] == "," or words[mark + 1] == "," or words[start].islower()
        if words[mark - 1] == "." and not runs_on:
            return None
        if (last := self._longest_from.get(start)) is not None:
            is_tag = runs_on or any(map(reports, words[last + 1 : min(last + 4, end)]))
            return self._speaker(start, last) if is_tag else None
        if words[start] == "was":
            return self._owner(start + 1, end)
        for verb in range(start, min(start + _TAG, end)):
            if verb in self._quoted or verb in self._longest_from:
                break
            if reports(words[verb]) or (runs_on and is_past(words[verb])):
                subject = verb + 1 + (verb + 1 < end and is_adverb(words[verb + 1]))
                last = self._longest_from.get(subject)
                if last is None:
                    return None
                may_speak = reports(words[verb]) or self._is_person(self._entity_of[subject, last])
                return self._speaker(subject, last) if may_speak else None
        return None

    def tag_before(self, mark: int) -> Tag | None:
        """In `Ann turned and said, "No."`, even where the quotation opens a paragraph."""
        words = self._words
        if not mark or mark - 1 in self._quoted:
            return None
        if words[mark - 1] not in _PAUSES and not reports(words[mark - 1]):
            return None
        start = self._sentences[bisect_right(self._sentences, mark - 1) - 1]
        start = max([start, *(n + 1 for n in range(start, mark) if n in self._quoted)])
        verb = next((n for n in reversed(range(start, mark)) if reports(words[n])), None)
        if verb is not None and (subject := self._subject_of(verb, start)):
            return self._speaker(*subject)
        if verb is None and words[mark - 1] == ",":
            return None
        subjects = list(self.subjects(start, verb or mark))
        return Tag(subjects[-1], self._entity_of[subjects[-1]], "guess") if subjects else None

    def subjects(self, start: int, end: int) -> Iterator[Span]:
        """People outside quotations who open a clause, in order."""
        words = self._words
        for first in range(start, end):
            if (last := self._longest_from.get(first)) is None or first in self._quoted:
                continue
            previous = words[first - 1] if first else ""
            opens = not previous[-1:].isalnum() or is_a(previous, "conjunction", "relative")
            if first == last and is_a(words[first], "pronoun"):
                opens = words[first].lower() in ("i", "he", "she")
            if opens and self._is_person(self._entity_of[first, last]):
                yield first, last

    def last_subject(self, start: int, end: int) -> Span | None:
        """The first of the last sentence that has any."""
        low, high = bisect_right(self._sentences, start), bisect_left(self._sentences, end)
        for stop, begin in pairwise([end, *self._sentences[low:high][::-1], start]):
            for subject in self.subjects(begin, stop):
                return subject
        return None

    def first_subject(self, start: int, end: int) -> Span | None:
        return next(self.subjects(start, min(start + _TAG - 1, end)), None)

    def _subject_of(self, verb: int, start: int) -> Span | None:
        """In "Ann said", "Ann warmly added" and "Ann was saying", but not "to Ann, said"."""
        words, last = self._words, verb - 1
        while last > start and last not in self._ending_at and _is_in_verb_group(words[last]):
            last -= 1
        for first, _ in self._ending_at.get(last, [])[:1]:
            is_object = words[last].lower() in ("him", "her", "me", "it", "them")
            if not is_object and not is_a(words[max(first - 1, 0)], "preposition"):
                return first, last
        return None

    def _owner(self, first: int, end: int) -> Tag | None:
        for last in range(first, min(first + _TAG, end)):
            following = self._words[last : min(last + 2, end)]
            is_owner = following[0] in ("his", "her", "my") or not set(following).isdisjoint(_OWNS)
            if is_owner and (first, last) in self._entity_of:
                return self._tag(first, last)
        return None

    def _speaker(self, first: int, last: int) -> Tag | None:
        is_owner = is_a(self._words[last], "possessive") or self._words[last] in (*_OWNS, "her")
        return None if is_owner and first < last else self._tag(first, last)

    def _tag(self, first: int, last: int) -> Tag:
        mention = self._words[first : last + 1]
        span, entity = (first, last), self._entity_of[first, last]
        if first == last and (gender := gender_of(mention)):
            return Tag(span, entity, "pronoun", gender)
        if mention[-1][:1].isupper() or parsed(mention) or not self._has_name(entity):
            return Tag(span, entity, "name")
        return Tag(span, entity, "description", noun_gender(mention[-1]))


def _is_in_verb_group(word: str) -> bool:
    return is_adverb(word) or is_a(word, "auxiliary", "modal")
