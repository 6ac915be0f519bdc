"""Who speaks each turn: the sequence of speakers that best fits all the signs (Viterbi)."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from coref_plugin.document import Span
from coref_plugin.modules.narrative.turns import Turn

Person = int | None

# Logits, set roughly on Emma and The Sign of the Four.
WEIGHTS = {
    "pronoun": 1.0,  # the model linked the "she" of "she said" there
    "other gender": -8.0,
    "acting": 2.0,
    "introduced": 2.0,
    "linked": 1.0,  # the model put the turn's "I" there
    "nearby": 0.5,  # tagged or called in a turn close by
    "called before": 2.0,
    "called after": 1.5,
    "called": -5.0,
    "spoken of": -2.0,
    "again": -3.0,
    "alternates": 2.0,
    "present": 4.0,  # the narration names them near it
}
_REACH = 8  # turns
_CANDIDATES = 6
_SAME_SCENE = 60  # words of narration


def speakers(
    turns: Sequence[Turn], entity_of: Mapping[Span, int], gender: Callable[[int], str]
) -> list[Person]:
    """None where nothing speaks for anyone."""
    # The best path that ends in each two speakers: its score, and its speakers as a linked list.
    paths: dict[tuple[Person, Person], tuple[float, tuple]] = {(None, None): (0.0, ())}
    for number, turn in enumerate(turns):
        again = WEIGHTS["again"] if not turn.narration else 0.0
        gaps = sum(each.narration for each in turns[max(number - 1, 0) : number + 1])
        alternates = WEIGHTS["alternates"] * (gaps <= _SAME_SCENE)
        longer: dict[tuple[Person, Person], tuple[float, tuple]] = {}
        for person, own in _candidates(turns, number, entity_of, gender).items():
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


def _candidates(
    turns: Sequence[Turn], number: int, entity_of: Mapping[Span, int], gender: Callable[[int], str]
) -> dict[Person, float]:
    turn = turns[number]
    if turn.tagged is not None and not turn.tag_pronoun:
        return {turn.tagged: 0.0}
    scores: defaultdict[Person, float] = defaultdict(float)

    def add(people: Sequence[Person], sign: str, share: float = 1.0) -> None:
        for person in dict.fromkeys(people):
            scores[person] += share * WEIGHTS[sign]

    for other in range(max(number - _REACH, 0), min(number + _REACH + 1, len(turns))):
        between = turns[min(other, number) + 1 : max(other, number) + 1]
        distance = len(between) + sum(each.narration for each in between) / _SAME_SCENE
        near = turns[other]
        add([near.tagged, near.acting, near.introduced, *near.called], "nearby", 1 / (1 + distance))
        if abs(other - number) == 1 and between[0].narration <= _SAME_SCENE:
            add(near.called, "called before" if other < number else "called after")
    for person, presence in turn.presence.items():
        add([person], "present", presence)
    add([turn.acting], "acting")
    add([turn.introduced], "introduced")
    linked = [entity_of[span] for span in turn.first_person]
    for entity in set(linked) & scores.keys():
        add([entity], "linked", linked.count(entity) / len(linked))
    add(turn.called, "called")
    add(list(turn.spoken_of & scores.keys()), "spoken of")
    scores.pop(None, None)
    if turn.tag_pronoun:
        add([turn.tagged], "pronoun")
        own = ("", turn.tag_pronoun[1])
        add(
            [each for each in scores if each is not None and gender(each) not in own],
            "other gender",
        )
    else:
        scores[None] = 0.0
    return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:_CANDIDATES])
