"""Quoted speech in turns, each with what the words around it say of its speaker."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from coref_plugin.document import Document, Span
from coref_plugin.modules.narrative.stage import Stage
from coref_plugin.text.english.person_names import gender_of, parsed
from coref_plugin.text.english.quotations import paragraph_starts, quotations
from coref_plugin.text.english.words import is_a, is_adverb, is_listed, is_past

_TAG = 8  # words from a quotation's end to that of "said poor Mrs. Weston"
_INTRODUCTION = 200  # words of narration before a paragraph
_PAUSES = (",", ":", "—", "–", "-")


@dataclass
class Turn:
    """The quotations of one speaker, with no other's between them. People are entities' ids."""

    quotations: list[Span]
    narration: int
    """The number of words between the previous turn's paragraph and this one's."""
    tagged: int | None = None
    """The subject of "said"."""
    tag_pronoun: tuple[Span, str] | None = None
    """Where that is "he" or "she", which may be wrongly linked: its place and its gender."""
    acting: int | None = None
    """The subject of a sentence beside it, in the same paragraph."""
    introduced: int | None = None
    """The last subject of the narration before its paragraph."""
    presence: dict[int, float] = field(default_factory=dict)
    """Of those whom the narration names near it."""
    called: list[int] = field(default_factory=list)
    spoken_of: set[int] = field(default_factory=set)
    first_person: list[Span] = field(default_factory=list)
    second_person: list[Span] = field(default_factory=list)
    third_person: list[Span] = field(default_factory=list)


class Story:
    """A document's words and mentions, with the quoted ones set apart."""

    def __init__(
        self,
        document: Document,
        entity_of: Mapping[Span, int],
        is_person: Callable[[int], bool],
        gender: Callable[[int], str],
    ) -> None:
        self._words = words = document.words
        self._entity_of, self._is_person, self._gender = entity_of, is_person, gender
        starts = paragraph_starts(document)
        self._paragraphs = [*sorted(starts), len(words)]
        self._sentences = list(accumulate(map(len, document.sentences), initial=0))
        self._speech = [pair for pair in quotations(words, starts) if self._is_speech(*pair)]
        self.quoted = {word for (a, b), _ in self._speech for word in range(a, b + 1)}
        self._mentions = sorted(entity_of)
        self._longest_from = dict(self._mentions)
        self._ending_at: defaultdict[int, list[Span]] = defaultdict(list)
        for span in self._mentions:
            self._ending_at[span[1]].append(span)

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        was_closed = True
        for span, is_closed in self._speech:
            tag, (start, _) = self._tag(span, is_closed), self._paragraph(span[0])
            tagged = tag and self._entity_of[tag]
            end = turns[-1].quotations[-1][1] if turns else -1
            goes_on = bool(turns) and (end >= start or (not was_closed and end + 1 == span[0]))
            gender = gender_of(self._words[tag[0] : tag[0] + 1]) if tag and tag[0] == tag[1] else ""
            if not goes_on or self._is_other(turns[-1], tagged, gender):
                after = self._paragraph(end)[1] if turns else 0
                turns.append(Turn([], max(start - after, 0)))
                subject = self._last_subject(max(after, start - _INTRODUCTION), start)
                turns[-1].introduced = subject and self._entity_of[subject]
            turn, was_closed = turns[-1], is_closed
            turn.quotations.append(span)
            if tag and (turn.tagged is None or turn.tag_pronoun):
                turn.tagged, turn.tag_pronoun = tagged, (tag, gender) if gender else None
            if turn.acting is None:
                turn.acting = self._actor(span, max(start, end + 1), tag)
            self._read(span, turn)
        stage = self.stage(quoted=False)
        for turn in turns:
            turn.presence = stage.presence(turn.quotations[0][0], turn.quotations[-1][1])
        return turns

    def stage(self, quoted: bool) -> Stage:
        """With `quoted`, the names within quotations count too."""
        words = self._words

        def is_name(first: int, last: int) -> bool:
            mention = words[first : last + 1]
            if first in self.quoted:
                return quoted and bool(parsed(mention))
            return mention == ["I"] or bool(parsed(mention))  # a narrator has no other

        mentions = self._entity_of.items()
        return Stage((span[0], e) for span, e in mentions if is_name(*span) and self._is_person(e))

    def _is_other(self, turn: Turn, tagged: int | None, gender: str) -> bool:
        """Whether a second "said X" in a paragraph is somebody else's. `gender` is a pronoun's."""
        if tagged is None or turn.tagged is None:
            return False
        known = turn.tag_pronoun[1] if turn.tag_pronoun else self._gender(turn.tagged)
        return gender != known if gender and known else tagged != turn.tagged

    def _is_speech(self, span: Span, is_closed: bool) -> bool:
        """Neither a title or a term in quotation marks, nor what follows a stray mark."""
        (first, last), words = span, self._words
        if not is_closed:
            return words[last + 1 : last + 2] == [words[first]]
        ends = not words[last - 1][-1:].isalnum() or "".join(words[last + 1 : last + 2]) == ","
        opens = first == self._paragraph(first)[0] or not words[first - 1][-1:].isalnum()
        return (
            last - first > 1
            and (opens or last - first > 6 or self._reports(first - 1))
            and (ends or opens)
        )

    def _paragraph(self, word: int) -> tuple[int, int]:
        index = bisect_right(self._paragraphs, word)
        return self._paragraphs[index - 1], self._paragraphs[index]

    def _reports(self, word: int) -> bool:
        verb = self._words[word]
        stems = (verb, verb[:-1], verb[:-2], verb[:-3], f"{verb[:-3]}y")
        inflected = verb.endswith(("s", "ed", "ing")) and any(
            is_listed(stem, "reporting_verbs") for stem in stems
        )
        return verb.islower() and (inflected or is_a(verb, "irregular_reporting"))

    def _tag(self, span: Span, is_closed: bool) -> Span | None:
        return (self._tag_after(span[1]) if is_closed else None) or self._tag_before(span[0])

    def _tag_after(self, mark: int) -> Span | None:
        """In `"No," said Ann` and `"No," Ann laughed`."""
        words, end = self._words, self._paragraph(mark)[1]
        start = next((n for n in range(mark + 1, end) if words[n] not in _PAUSES), end)
        if start == end or start in self.quoted:
            return None
        runs_on = words[mark - 1] == "," or words[mark + 1] == "," or words[start].islower()
        if words[mark - 1] == "." and not runs_on:
            return None
        if (last := self._longest_from.get(start)) is not None:
            following = range(last + 1, min(last + 4, end))
            is_tag = runs_on or any(map(self._reports, following))
            return self._speaker(start, last) if is_tag else None
        for verb in range(start, min(start + _TAG, end)):
            if verb in self.quoted or verb in self._longest_from:
                break
            if self._reports(verb) or (runs_on and is_past(words[verb])):
                subject = verb + 1 + (verb + 1 < end and is_adverb(words[verb + 1]))
                last = self._longest_from.get(subject)
                if last is None:
                    return None
                may_speak = self._reports(verb) or self._is_person(self._entity_of[subject, last])
                return self._speaker(subject, last) if may_speak else None
        return None

    def _tag_before(self, mark: int) -> Span | None:
        """In `Ann turned and said, "No."`, even where the quotation opens a paragraph."""
        words = self._words
        if not mark or mark - 1 in self.quoted:
            return None
        if words[mark - 1] not in _PAUSES and not self._reports(mark - 1):
            return None
        start = self._sentences[bisect_right(self._sentences, mark - 1) - 1]
        start = max([start, *(n + 1 for n in range(start, mark) if n in self.quoted)])
        for verb in reversed(range(start, mark)):
            if self._reports(verb):
                subjects = self._ending_at.get(verb - 1, [])[:1]
                if subjects and not is_a(words[max(subjects[0][0] - 1, 0)], "preposition"):
                    if words[verb - 1].lower() not in ("him", "her", "me", "it", "them"):
                        return self._speaker(*subjects[0])
                return self._last_subject(start, verb)
        return self._last_subject(start, mark) if words[mark - 1] != "," else None

    def _speaker(self, first: int, last: int) -> Span | None:
        is_owner = is_a(self._words[last], "possessive") or self._words[last] in ("'s", "’s", "her")
        return None if is_owner and first < last else (first, last)

    def _subjects(self, start: int, end: int) -> Iterator[Span]:
        """People outside quotations who open a clause, in order."""
        words = self._words
        for first in range(start, end):
            if (last := self._longest_from.get(first)) is None or first in self.quoted:
                continue
            previous = words[first - 1] if first else ""
            opens = not previous[-1:].isalnum() or is_a(previous, "conjunction", "relative")
            if first == last and is_a(words[first], "pronoun"):
                opens = words[first].lower() in ("i", "he", "she")
            if opens and self._is_person(self._entity_of[first, last]):
                yield first, last

    def _last_subject(self, start: int, end: int) -> Span | None:
        """The first of the last sentence that has any."""
        low, high = bisect_right(self._sentences, start), bisect_left(self._sentences, end)
        for stop, begin in pairwise([end, *self._sentences[low:high][::-1], start]):
            for subject in self._subjects(begin, stop):
                return subject
        return None

    def _actor(self, span: Span, start: int, tag: Span | None) -> int | None:
        after = self._subjects(span[1] + 1, min(span[1] + _TAG, self._paragraph(span[1])[1]))
        subject = self._last_subject(start, span[0]) or next(after, None)
        return self._entity_of[subject] if subject and subject != tag else None

    def _read(self, span: Span, turn: Turn) -> None:
        words = self._words
        low, high = (bisect_left(self._mentions, (edge, 0)) for edge in span)
        inner = [each for each, closed in quotations(words[span[0] + 1 : span[1]], ()) if closed]
        for first, last in self._mentions[low:high]:
            if any(a <= first - span[0] - 1 <= b for a, b in inner):
                continue  # the speaker quotes someone else
            mention, entity = words[first : last + 1], self._entity_of[first, last]
            if first == last and is_a(words[first], "first_person"):
                turn.first_person.append((first, last))
            elif first == last and is_a(words[first], "second_person"):
                turn.second_person.append((first, last))
            elif _can_call(mention) and self._is_called(first, last) and self._is_person(entity):
                turn.called.append(entity)
            elif parsed(mention) or gender_of(mention):
                if first == last and is_a(words[first], "masculine", "feminine"):
                    turn.third_person.append((first, last))
                turn.spoken_of.add(entity)

    def _is_called(self, first: int, last: int) -> bool:
        """Set off by punctuation, as in "Come in, Ann." """
        before, after = self._words[first - 1], "".join(self._words[last + 1 : last + 2])
        if before.lower() in ("dear", "dearest", "oh", "hello", "hi"):
            return not after[:1].isalnum()
        return not (before[-1:].isalnum() or after[:1].isalnum()) and "," in (before, after)


def _can_call(mention: list[str]) -> bool:
    """A name, or a word such as "papa"."""
    return bool(parsed(mention)) or (len(mention) <= 3 and is_a(mention[-1], "kinship"))
