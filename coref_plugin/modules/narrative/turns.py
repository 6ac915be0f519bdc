"""Quoted speech in turns, each with what the words around it say of its speaker."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from coref_plugin.document import Document, Span
from coref_plugin.modules.narrative.identities import Identities
from coref_plugin.modules.narrative.stage import Stage
from coref_plugin.modules.narrative.tags import Narration, Tag, reports
from coref_plugin.text.english.person_names import noun_gender, parsed
from coref_plugin.text.english.quotations import paragraph_starts, quotations
from coref_plugin.text.english.words import is_a

_INTRODUCTION = 200  # words of narration before a paragraph
_SURENESS = ("guess", "pronoun", "description", "name")


@dataclass
class Turn:
    """The quotations of one speaker, with no other's between them. People are entities' ids."""

    quotations: list[Span]
    narration: int
    """The number of words between the previous turn's paragraph and this one's."""
    tag: Tag | None = None
    acting: int | None = None
    """The subject of a sentence beside it, in the same paragraph."""
    introduced: int | None = None
    """The last subject of the narration before its paragraph."""
    just_seen: dict[int, float] = field(default_factory=dict)
    about: dict[int, float] = field(default_factory=dict)
    """From 0 to 1, for those whom the narration names shortly before it, and in nearby pages."""
    called: list[int] = field(default_factory=list)
    called_gender: str = ""
    """Of a "sir" or a "papa"."""
    named: set[int] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    first_person: list[Span] = field(default_factory=list)
    second_person: list[Span] = field(default_factory=list)
    third_person: list[Span] = field(default_factory=list)

    @property
    def tagged(self) -> int | None:
        return self.tag.entity if self.tag else None

    @property
    def tagged_by_name(self) -> int | None:
        """A speaker who is beyond doubt."""
        return self.tag.entity if self.tag and self.tag.kind == "name" else None

    @property
    def length(self) -> int:
        return sum(last - first for first, last in self.quotations)


class Story:
    """A document's words and mentions, with the quoted ones set apart."""

    def __init__(
        self,
        document: Document,
        entity_of: Mapping[Span, int],
        is_person: Callable[[int], bool],
        people: Identities,
    ) -> None:
        self._words = words = document.words
        self._entity_of, self._is_person, self._people = entity_of, is_person, people
        starts = paragraph_starts(document)
        self._paragraphs = [*sorted(starts), len(words)]
        self._speech = [pair for pair in quotations(words, starts) if self._is_speech(*pair)]
        self.quoted = {word for (a, b), _ in self._speech for word in range(a, b + 1)}
        self._mentions = sorted(entity_of)
        self._narration = Narration(document, self.quoted, entity_of, is_person, people.has_name)

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        was_closed, narration = True, self._narration
        for span, is_closed in self._speech:
            start, stop = self._paragraph(span[0])
            tag = narration.tag(span, stop) if is_closed else narration.tag_before(span[0])
            end = turns[-1].quotations[-1][1] if turns else -1
            is_tale = not was_closed and end + 1 == span[0]
            if is_tale and tag and self._words[tag.span[0]] == "I":
                tag = None  # the teller's own, after a quotation within the tale
            if not (turns and (end >= start or is_tale)) or self._is_other(turns[-1].tag, tag):
                after = self._paragraph(end)[1] if turns else 0
                turns.append(Turn([], max(start - after, 0)))
                subject = narration.last_subject(max(after, start - _INTRODUCTION), start)
                turns[-1].introduced = self._entity(subject)
            turn, was_closed = turns[-1], is_closed
            turn.quotations.append(span)
            tags = filter(None, [turn.tag, tag])
            turn.tag = max(tags, key=lambda each: _SURENESS.index(each.kind), default=None)
            if turn.acting is None:
                subject = narration.last_subject(max(start, end + 1), span[0])
                subject = subject or narration.first_subject(span[1] + 1, stop)
                turn.acting = None if tag and subject == tag.span else self._entity(subject)
            self._read(span, turn, is_tale)
        stage = self.stage(quoted=False)
        for turn in turns:
            turn.just_seen = stage.just_seen(turn.quotations[0][0])
            turn.about = stage.about(turn.quotations[0][0], turn.quotations[-1][1])
        return turns

    def stage(self, quoted: bool) -> Stage:
        """With `quoted`, the names within quotations count too.

        For a "he" or "she" who has no name a description is one, and for a narrator "I" is.
        """
        people = self._people

        def is_name(first: int, last: int, entity: int) -> bool:
            mention, is_told = self._words[first : last + 1], first not in self.quoted
            if first == last and is_a(mention[0], "pronoun"):
                return is_told and mention == ["I"]
            is_unnamed = people.gender(entity) and not people.has_name(entity)
            return (is_told or quoted) and bool(is_unnamed or parsed(mention))

        mentions = self._entity_of.items()
        return Stage((s[0], e) for s, e in mentions if is_name(*s, e) and self._is_person(e))

    def _entity(self, span: Span | None) -> int | None:
        return self._entity_of[span] if span else None

    def _is_other(self, first: Tag | None, second: Tag | None) -> bool:
        """Whether a second "said X" in a paragraph is somebody else's."""
        if first is None or second is None:
            return False
        known = first.gender or self._people.gender(first.entity)
        if second.kind == "pronoun" and known:
            return second.gender != known
        return second.entity != first.entity

    def _is_speech(self, span: Span, is_closed: bool) -> bool:
        """Neither a title or a term in quotation marks, nor what follows a stray mark."""
        (first, last), words = span, self._words
        if not is_closed:
            return words[last + 1 : last + 2] == [words[first]]
        if "".join(words[first - 1 : first] + words[last + 1 : last + 2]) == "()":
            return not words[last - 1][-1:].isalnum()  # or it is a term, as in Acme Ltd ("Acme")
        ends = not words[last - 1][-1:].isalnum() or "".join(words[last + 1 : last + 2]) == ","
        opens = first == self._paragraph(first)[0] or not words[first - 1][-1:].isalnum()
        return (
            last - first > 1
            and (opens or last - first > 6 or reports(words[first - 1]))
            and (ends or opens)
        )

    def _paragraph(self, word: int) -> tuple[int, int]:
        index = bisect_right(self._paragraphs, word)
        return self._paragraphs[index - 1], self._paragraphs[index]

    def _read(self, span: Span, turn: Turn, is_tale: bool) -> None:
        """A later paragraph of a tale may retell anyone's words, so its names are no sign."""
        words = self._words
        low, high = (bisect_left(self._mentions, (edge, 0)) for edge in span)
        inner = [each for each, closed in quotations(words[span[0] + 1 : span[1]], ()) if closed]
        turn.words.update(words[span[0] + 1 : span[1]])
        for word in () if is_tale else range(span[0] + 1, span[1]):
            if noun_gender(words[word]) and self._is_called(word, word):
                turn.called_gender = noun_gender(words[word])
        for first, last in self._mentions[low:high]:
            if any(a <= first - span[0] - 1 <= b for a, b in inner):
                continue  # the speaker quotes someone else
            mention, entity = words[first : last + 1], self._entity_of[first, last]
            if first == last and is_a(words[first], "first_person"):
                turn.first_person.append((first, last))
            elif first == last and is_a(words[first], "second_person"):
                turn.second_person.append((first, last))
            elif first == last and is_a(words[first], "masculine", "feminine"):
                turn.third_person.append((first, last))
            elif is_tale:
                continue
            elif _can_call(mention) and self._is_called(first, last) and self._is_person(entity):
                turn.called.append(entity)
            elif parsed(mention):
                turn.named.add(entity)

    def _is_called(self, first: int, last: int) -> bool:
        """Set off by punctuation, as in "Come in, Ann." """
        before, after = self._words[first - 1], "".join(self._words[last + 1 : last + 2])
        if before.lower() in ("dear", "dearest", "oh", "hello", "hi"):
            return not after[:1].isalnum()
        return not (before[-1:].isalnum() or after[:1].isalnum()) and "," in (before, after)


def _can_call(mention: list[str]) -> bool:
    """A name, or a word such as "papa"."""
    return bool(parsed(mention)) or (len(mention) <= 3 and is_a(mention[-1], "kinship"))
