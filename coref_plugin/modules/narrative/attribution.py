"""Who speaks each turn: the sequence of speakers that best fits all the signs (Viterbi)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import nlargest
from math import log

from coref_plugin.document import Span
from coref_plugin.modules.narrative.turns import Turn
from coref_plugin.modules.narrative.voices import Voices

Person = int | None
_Sign = tuple[Person, str, float]  # a key of WEIGHTS, and how strongly it holds

# Logits: a conditional random field's for Emma and The Sign of the Four, rounded.
WEIGHTS = {
    "pronoun": 0.7,  # the model linked the "she" of "she said" there
    "description": 0.6,
    "guess": 1.6,
    "tag of one just seen": 1.0,
    "other gender": -4.0,
    "acting": 1.5,
    "introduced": 1.0,
    "linked": 0.6,  # the model put the turn's "I" there
    "called": -3.3,
    "called before": 1.1,
    "called nearby": 1.7,
    "sir": -1.1,  # the turn before or after calls someone of the other gender
    "named": -1.8,
    "he nearby": -0.4,
    "just seen": 2.3,  # the narration has named them
    "about": 2.0,
    "silent": -1.9,
    "voice": 0.5,
    "narrator at length": -1.8,
    "unknown": -1.0,
    # Of the turns before. A name in the tag often marks a break in the pattern.
    "again": -1.0,
    "again after narration": 0.5,
    "alternates": 2.8,
    "alternates past narration": 1.1,
    "pattern if named": -1.3,
}
_REACH = 8  # turns
_CANDIDATES = 7
_SAME_SCENE = 60  # words of narration
_REMARK = 20  # words
NARRATOR = "narrator"
"""In place of a gender: to the narration, its narrator is neither "he" nor "she"."""


def speakers(
    turns: Sequence[Turn], entity_of: Mapping[Span, int], gender: Callable[[int], str]
) -> list[Person]:
    """None where nothing speaks for anyone."""
    # The best path that ends in each two speakers: its score, and its speakers as a linked list.
    paths: dict[tuple[Person, Person], tuple[float, tuple]] = {(None, None): (0.0, ())}
    voices = Voices(turns)
    for number in range(len(turns)):
        again, alternates = _pattern(turns, number)
        longer: dict[tuple[Person, Person], tuple[float, tuple]] = {}
        for person, own in _candidates(turns, number, entity_of, gender, voices).items():
            for (earlier, last), (score, path) in paths.items():
                if person is not None:
                    score += own + (again if person == last else alternates * (person == earlier))
                if (last, person) not in longer or score > longer[last, person][0]:
                    longer[last, person] = score, (person, path)
        paths = longer
    found: list[Person] = []
    _, path = max(paths.values(), key=lambda pair: pair[0])
    while path:
        person, path = path
        found.append(person)
    return found[::-1]


def addressees(turns: Sequence[Turn], speakers: Sequence[Person]) -> list[Person]:
    """Whoever is called by name; or else the one who has just spoken, or who answers."""
    found = []
    for number, turn in enumerate(turns):
        others = [speakers[n] for n in _neighbours(turns, number)]
        people = (each for each in (*turn.called, *others) if each not in (None, speakers[number]))
        found.append(next(people, None))
    return found


def is_tagged_nearby(turns: Sequence[Turn], number: int, addressee: Person) -> bool:
    """Whether a turn beside this one has a "said X" that names its addressee."""
    return any(turns[n].tagged == addressee for n in _neighbours(turns, number))


def _neighbours(turns: Sequence[Turn], number: int) -> list[int]:
    """The turns before and after, if they are of the same scene. The closer comes first."""
    near = [n for n in (number - 1, number + 1) if 0 <= n < len(turns)]
    gaps = {n: turns[max(n, number)].narration for n in near}
    return sorted((n for n in near if gaps[n] <= 3 * _SAME_SCENE), key=gaps.__getitem__)


def _pattern(turns: Sequence[Turn], number: int) -> tuple[float, float]:
    """What it is worth to have spoken last, and last but one."""
    turn = turns[number]
    gaps = sum(each.narration for each in turns[max(number - 1, 0) : number + 1])
    named = WEIGHTS["pattern if named"] * (turn.tagged_by_name is not None)
    again = WEIGHTS["again after narration" if turn.narration else "again"] + named
    alternates = WEIGHTS["alternates past narration" if gaps else "alternates"] + named
    return again, alternates * (gaps <= _SAME_SCENE)


def _candidates(
    turns: Sequence[Turn],
    number: int,
    entity_of: Mapping[Span, int],
    gender: Callable[[int], str],
    voices: Voices,
) -> dict[Person, float]:
    turn = turns[number]
    if turn.tagged_by_name is not None:
        return {turn.tagged_by_name: 0.0}
    scores: defaultdict[int, float] = defaultdict(float)
    for person, sign, share in _signs_of_presence(turns, number):
        if person is not None:
            scores[person] += share * WEIGHTS[sign]
    for person, sign, share in _signs_in_speech(turns, number, entity_of):
        if person is not None and person in scores:
            scores[person] += share * WEIGHTS[sign]
    for person in scores:
        signs = _signs_of_gender(turns, number, gender(person))
        scores[person] += sum(share * WEIGHTS[sign] for sign, share in signs)
        scores[person] += WEIGHTS["silent"] * voices.silence(person)
    likely: dict[Person, float] = {
        person: scores[person] + WEIGHTS["voice"] * voices.likeness(turn, person)
        for person in nlargest(_CANDIDATES, scores, key=scores.__getitem__)
    }
    return likely if turn.tag else likely | {None: WEIGHTS["unknown"]}


def _nearby(turns: Sequence[Turn], number: int) -> Iterator[tuple[Turn, float]]:
    """The other turns within reach, each with its closeness."""
    for other in range(max(number - _REACH, 0), min(number + _REACH + 1, len(turns))):
        if between := turns[min(other, number) + 1 : max(other, number) + 1]:
            distance = len(between) + sum(each.narration for each in between) / _SAME_SCENE
            yield turns[other], 1 / (1 + distance)


def _signs_of_presence(turns: Sequence[Turn], number: int) -> Iterator[_Sign]:
    """Only someone with one of these can be the speaker."""
    turn = turns[number]
    yield from ((person, "just seen", share) for person, share in turn.just_seen.items())
    yield from ((person, "about", share) for person, share in turn.about.items())
    yield turn.introduced, "introduced", 1.0
    if turn.tag:
        yield turn.tag.entity, turn.tag.kind, 1.0
        yield turn.tag.entity, "tag of one just seen", turn.just_seen.get(turn.tag.entity, 0.0)
    else:
        yield turn.acting, "acting", 1.0
    for other, closeness in _nearby(turns, number):
        yield from ((person, "called nearby", closeness) for person in set(other.called))
        unnamed = {other.tagged, other.acting, other.introduced} - turn.about.keys()
        yield from ((person, "about", closeness) for person in unnamed)
    if number and turn.narration <= _SAME_SCENE:
        yield from ((person, "called before", 1.0) for person in set(turns[number - 1].called))


def _signs_in_speech(
    turns: Sequence[Turn], number: int, entity_of: Mapping[Span, int]
) -> Iterator[_Sign]:
    turn = turns[number]
    yield from ((entity_of[i], "linked", 1 / len(turn.first_person)) for i in turn.first_person)
    yield from ((person, "called", 1.0) for person in set(turn.called))
    yield from ((person, "named", 1.0) for person in turn.named)
    for other, closeness in _nearby(turns, number):
        people = {entity_of[span] for span in other.third_person}
        yield from ((person, "he nearby", closeness) for person in people)


def _signs_of_gender(turns: Sequence[Turn], number: int, own: str) -> Iterator[tuple[str, float]]:
    turn = turns[number]
    if own and turn.tag and turn.tag.gender not in ("", own):
        yield "other gender", 1.0
    if own == NARRATOR:  # who is always about, and yet tells more than he says
        yield "narrator at length", log(1 + turn.length / _REMARK)
    elif own:
        for other in _neighbours(turns, number):
            yield "sir", turns[other].called_gender not in ("", own)
