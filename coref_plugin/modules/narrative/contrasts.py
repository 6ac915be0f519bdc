"""Pairs of mentions in one segment that English keeps apart, whatever the linker thinks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from coref_plugin.document import Span
from coref_plugin.modules.cursor import Window
from coref_plugin.text.english.person_names import Name, gender_of, parsed
from coref_plugin.text.english.words import ends_phrase, is_a, is_adverb, is_past

_Pair = tuple[int, int]
_BREATH = 20  # words
# Not "I" and "he", which speech without quotation marks often makes one.
_SIDED = frozenset("we us our they them their my your his her".split())
_BEFORE_SPEECH = frozenset(['"', "“", "”", "‘", "’", "'", "``", "''", ":"])


def contrasts(window: Window, spans: Sequence[Span]) -> list[_Pair]:
    """Rows of `spans`, which are in text order: a later one, and an earlier one."""
    words = window.segment.words
    starts = set(accumulate(window.segment.sentence_lengths, initial=0))
    return [
        *_objects(words, starts, spans),
        *_sides(window, spans),
        *_genders(words, spans),
        *_people(words, spans),
        *_modifiers(words, spans),
    ]


def _objects(words: list[str], starts: set[int], spans: Sequence[Span]) -> Iterator[_Pair]:
    """An object is not its verb's subject: if Tom hated Tom, it would be "himself"."""
    longest_to = {last: row for row, (_, last) in reversed(list(enumerate(spans)))}
    for row, (first, last) in enumerate(spans):
        if first < last or {first, first - 1} & starts or not _is_object(words, first):
            continue
        end = first - 2
        while end not in longest_to and end not in starts and _leads_to_verb(words[end]):
            end -= 1
        if end in longest_to and words[end][:1].isalnum() and not is_a(words[end], "possessive"):
            start = spans[longest_to[end]][0]
            lead = words[start - 1]
            if start in starts or lead == "," or is_a(lead, "conjunction", "relative"):
                yield row, longest_to[end]


def _is_object(words: list[str], at: int) -> bool:
    """Of the word before it. "Her" may be a possessive, and "it" the subject of a clause."""
    word, verb, following = words[at].lower(), words[at - 1], "".join(words[at + 1 : at + 2])
    if word not in ("him", "them", "her", "it") or ends_phrase(verb) or not verb.islower():
        return False
    has_verb = is_past(following) or is_a(following, "auxiliary", "modal", "adverb")
    has_verb |= following[:1] in ("'", "’")
    return word in ("him", "them") or (ends_phrase(following) and not has_verb)


def _leads_to_verb(word: str) -> bool:
    return is_a(word, "auxiliary", "modal") or is_adverb(word) or word in ("n't", "n’t")


def _sides(window: Window, spans: Sequence[Span]) -> Iterator[_Pair]:
    """What is "we" or "my car" is not "they" or "his car" in the speaker's next breath."""
    words, speakers = window.segment.words, window.speakers
    alike: defaultdict[tuple[str, ...], dict[int, bool]] = defaultdict(dict)
    for row, (first, last) in enumerate(spans):
        if words[first].lower() in _SIDED:
            alike[tuple(words[first + 1 : last + 1])][row] = is_a(words[first], "participant")
    for sides in alike.values():
        for row, earlier in _opposed(sides, spans):
            start, first = spans[earlier][0], spans[row][0]
            is_one_voice = not speakers or speakers[start] == speakers[first]
            if is_one_voice and _BEFORE_SPEECH.isdisjoint(words[start:first]):
                yield row, earlier


def _genders(words: list[str], spans: Sequence[Span]) -> Iterator[_Pair]:
    """Who is "he" or "Mr. Rey" is not "she" in the next breath, but for "he or she"."""
    sides = {
        row: gender == "male"
        for row, (first, last) in enumerate(spans)
        if (gender := gender_of(words[first : last + 1]))
        if {"or", "/"}.isdisjoint(words[max(first - 1, 0) : last + 2])
    }
    return _opposed(sides, spans)


def _people(words: list[str], spans: Sequence[Span]) -> Iterator[_Pair]:
    """Nor is Mr. Rey Alice, or Mr. Holm, nor Ivo Rey Jr. Ivo Rey Sr."""
    names = {row: name for row, (a, b) in enumerate(spans) if (name := parsed(words[a : b + 1]))}
    return (pair for pair in _near(names, spans) if _are_two(*map(names.__getitem__, pair)))


def _are_two(name: Name, other: Name) -> bool:
    genders = {name.usual_gender, other.usual_gender}
    return (
        name.rules_out(other)
        or {name.words[-1], other.words[-1]} == {"jr", "sr"}
        or (genders == {"male", "female"} and set(name.words).isdisjoint(other.words))
    )


def _opposed(sides: dict[int, bool], spans: Sequence[Span]) -> Iterator[_Pair]:
    return ((row, earlier) for row, earlier in _near(sides, spans) if sides[row] != sides[earlier])


def _near(chosen: Iterable[int], spans: Sequence[Span]) -> Iterator[_Pair]:
    """Each two of these rows that begin within a breath of each other."""
    rows = list(chosen)
    for at, row in enumerate(rows):
        for earlier in rows[max(at - _BREATH, 0) : at]:
            if spans[row][0] - spans[earlier][0] < _BREATH:
                yield row, earlier


def _modifiers(words: list[str], spans: Sequence[Span]) -> Iterator[_Pair]:
    """Where there has been a red car too, "the red car" is not "a blue car"."""
    seen: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for row, (first, last) in enumerate(spans):
        if last - first == 2 and is_a(words[first], "article"):
            modifier, head = words[first + 1 : last + 1]
            if modifier.islower() and not ends_phrase(modifier):
                if any(modifier == other for _, other in seen[head]):
                    yield from ((row, each) for each, other in seen[head] if other != modifier)
                seen[head].append((row, modifier))
