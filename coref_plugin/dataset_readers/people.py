"""Gives the people of an English text other names and genders.

In a corpus the person whom a pronoun fits is nearly always the likelier one anyway, so a model can
do without gender, and it learns to go by word order.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

from coref_plugin.dataset_readers.antecedents import is_possessive, stands_alone
from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.invented_people import invented
from coref_plugin.document import Span
from coref_plugin.text.english.given_names import GENDERS
from coref_plugin.text.english.words import is_a, is_listed

# Subject, object, possessive and reflexive.
PRONOUNS = {"male": ("he", "him", "his", "himself"), "female": ("she", "her", "her", "herself")}
_CASES = {"he": 0, "she": 0, "him": 1, "her": 1, "himself": 3, "herself": 3}
_NOUNS = ("person_nouns", "male_nouns", "female_nouns")


@dataclass
class _Person:
    phrases: list[Span]
    """The first mention and each later name, without a possessive ending."""
    pronouns: list[int]


@Augmentation.register("recast")
class Recast(Augmentation):
    """Draws a gender and a name for each person who is only ever a short phrase or a pronoun."""

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        people = list(_people(example))
        return [_recast(example, people, random.choices(GENDERS, k=len(people)), random)]


@Augmentation.register("crossed_genders")
class CrossedGenders(Augmentation):
    """Recasts two people as a woman and a man. In half of the examples, they then take each
    other's part from some "he" or "she" on, so that gender alone tells who is meant.

    An example without two such people is left out.
    """

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        words, people = example.document.words, list(_people(example))
        places = [
            (one, other, word)
            for one in people
            for other in people
            for word in one.pronouns
            if one is not other and other.phrases[0][1] < word
            if words[word].lower() in ("he", "she")
        ]
        if not places:
            return []
        one, other, word = random.choice(places)
        if random.random() < 0.5:
            example = _crossed(example, (word, word), other.phrases[0][0])
        firsts = one.phrases[0], other.phrases[0]
        pair = [person for person in _people(example) if person.phrases[0] in firsts]
        return [_recast(example, pair, random.sample(GENDERS, 2), random)] if len(pair) == 2 else []


def _people(example: Example) -> Iterator[_Person]:
    words, annotation = example.document.words, example.annotations[0]
    marked = {span for each in example.annotations for c in each.clusters for span in c}
    gendered = {index for index, word in enumerate(words) if is_a(word, "masculine", "feminine")}
    if any((index, index) not in marked for index in gendered):
        return
    for cluster in map(sorted, annotation.clusters):
        pronouns = [first for first, last in cluster if first == last and first in gendered]
        phrases = [
            (first, last - (words[last] in ("'s", "’s")))
            for first, last in cluster
            if first < last or not is_a(words[first], "pronoun")
        ]
        if not phrases or phrases[0][0] > cluster[0][0] or not are_plain(phrases, words, marked):
            continue
        opening, *later = (words[first : last + 1] for first, last in phrases)
        if any(is_a(words[first], "replaceable") and first not in gendered for first, _ in cluster):
            continue
        # GAP has no types, and marks nobody but people.
        type = annotation.types.get(cluster[0], "person" if annotation.partial else None)
        is_person = type == "person" or is_listed(opening[0], "male_names", "female_names")
        is_one = is_name(opening) or is_listed(opening[-1], *_NOUNS)
        if (pronouns or (is_person and is_one)) and all(map(is_name, later)):
            yield _Person(phrases, pronouns)


def are_plain(phrases: list[Span], words: list[str], marked: set[Span]) -> bool:
    """Whether each can be replaced whole: no other mention begins or ends within it."""
    return all(
        first <= last
        and stands_alone(words[first : last + 1])
        and not any(first < start <= last or first <= end < last for start, end in marked)
        for first, last in phrases
    )


def is_name(phrase: list[str]) -> bool:
    capitals = all(word.istitle() and not is_a(word, "determiner") for word in phrase)
    return capitals and not is_listed(phrase[-1], "titles")


def _crossed(example: Example, pronoun: Span, other: int) -> Example:
    """From `pronoun` on, its entity and the one that a mention at word `other` has change parts."""
    annotations = []
    for annotation in example.annotations:
        clusters = list(annotation.clusters)
        ours = [n for n, cluster in enumerate(clusters) if pronoun in cluster]
        theirs = [(span, n) for n, c in enumerate(clusters) for span in c if span[0] == other]
        if ours and theirs:
            pair = ours[0], min(theirs)[1]
            heads = [[span for span in clusters[n] if span < pronoun] for n in pair]
            tails = [[span for span in clusters[n] if span >= pronoun] for n in pair]
            clusters[pair[0]], clusters[pair[1]] = heads[0] + tails[1], heads[1] + tails[0]
        annotations.append(replace(annotation, clusters=list(filter(None, clusters))))
    return Example(example.document, annotations)


def _recast(example: Example, people: list[_Person], genders: list[str], random: Random) -> Example:
    words = example.document.words
    taken = {word.lower() for word in words}
    changes: dict[int, list[str]] = {}
    for person, gender in zip(people, genders, strict=True):
        full, short = invented(gender, taken, random, named=len(person.phrases) > 1)
        for number, span in enumerate(person.phrases):
            changes |= in_place_of(span, short if number else full, example)
        changes |= {index: [regendered(words, index, gender)] for index in person.pronouns}
    return example.reworded(changes)


def regendered(words: list[str], index: int, gender: str) -> str:
    """The pronoun of `gender` with the case and the capital of the one at `index`."""
    pronoun = PRONOUNS[gender][2 if is_possessive(words, index) else _CASES[words[index].lower()]]
    return pronoun.title() if words[index].istitle() else pronoun


def in_place_of(span: Span, phrase: list[str], example: Example) -> dict[int, list[str]]:
    """Changes for `Example.reworded`, with a capital where a sentence begins."""
    first, last = span
    if first in accumulate(map(len, example.document.sentences), initial=0):
        phrase = [phrase[0][0].upper() + phrase[0][1:], *phrase[1:]]
    return {first: phrase} | {index: [] for index in range(first + 1, last + 1)}
