"""Makes English texts in which gender does not tell whom a pronoun means.

Few pronouns in a corpus have two candidates of their gender, and those are the ones that a small
model gets wrong. The new text may no longer mean what its labels say, so it is for a teacher.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from random import Random

from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.invented_people import given_name
from coref_plugin.dataset_readers.people import PRONOUNS, in_place_of, is_name, regendered
from coref_plugin.document import Span
from coref_plugin.text.english.given_names import GENDERS, gender_of_given
from coref_plugin.text.english.words import is_a, is_listed, is_past

_CLASSES = {"female": "feminine", "male": "masculine"}


@Augmentation.register("same_gender")
class SameGender(Augmentation):
    """Gives every given name and every "he" or "she" one gender. The names are drawn anew.

    An example is left out unless two given names come before such a pronoun, or if it has nouns
    of both genders.
    """

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        words = example.document.words
        # The second of two, as in "Anne Frank", is a family name.
        given = dict.fromkeys(
            word
            for before, word in pairwise(["", *words])
            if _gender_of(word) and not _gender_of(before)
        )
        pronouns = [i for i, word in enumerate(words) if is_a(word, *_CLASSES.values())]
        of_nouns = {own for own in GENDERS for word in words if is_listed(word, f"{own}_nouns")}
        if len(of_nouns) > 1 or not pronouns or len(given.keys() & words[: pronouns[-1]]) < 2:
            return []
        gender = of_nouns.pop() if of_nouns else random.choice(GENDERS)
        names = {name: given_name(gender, random) for name in given}
        changes = {i: [names[word]] for i, word in enumerate(words) if word in names}
        return [example.reworded(changes | {i: [regendered(words, i, gender)] for i in pronouns})]


@Augmentation.register("pronoun_for_name")
class PronounForName(Augmentation):
    """Puts a pronoun in the place of one later name of a person, once another has been named.

    An example that has no such place is left out.
    """

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        people = list(_named_people(example))
        firsts = {span[0] for each in example.annotations for c in each.clusters for span in c}
        places = [
            (span, case, gender)
            for names, gender in people
            for name in names[1:]
            if sum(others[0] < name and own in (gender, "") for others, own in people) > 1
            for span, case in _places(example, name)
            if firsts.isdisjoint(range(span[0] + 1, span[1] + 1))
        ]
        if not places:
            return []
        span, case, gender = random.choice(places)
        pronoun = PRONOUNS[gender or random.choice(GENDERS)][case]
        return [example.reworded(in_place_of(span, [pronoun], example))]


def _gender_of(word: str) -> str:
    return gender_of_given(word) if word.istitle() else ""


def _named_people(example: Example) -> Iterator[tuple[list[Span], str]]:
    """Each one's names, without a possessive ending, and gender if the text shows it."""
    words, annotation = example.document.words, example.annotations[0]
    for cluster in map(sorted, annotation.clusters):
        bare = [(first, last - (words[last] in ("'s", "’s"))) for first, last in cluster]
        names = [
            (first, last)
            for first, last in bare
            if first <= last and is_name(words[last : last + 1])
            if not is_a(words[last], "pronoun")
        ]
        signs = [own for own in GENDERS for a, b in cluster if is_a(words[b], _CLASSES[own])]
        signs += [_gender_of(word) for a, b in names for word in words[a : b + 1][-2:]]
        gender = next(filter(None, signs), "")
        if names and annotation.types.get(cluster[0], "person" * bool(gender)) == "person":
            yield names, gender


def _places(example: Example, name: Span) -> Iterator[tuple[Span, int]]:
    """The words that a pronoun would replace, and its case, if those around the name tell it."""
    words, (first, last) = [*example.document.words, ""], name
    opens = first in accumulate(map(len, example.document.sentences), initial=0)
    before, after = "," if opens else words[first - 1], words[last + 1]
    leads = before == "," or is_a(before, "conjunction", "relative")
    follows = is_a(before, "preposition") or is_past(before)
    has_verb = is_past(after) or is_a(after, "auxiliary", "modal") or (opens and after.islower())
    if not is_name(words[first : last + 1]) or after.istitle() or not (leads or follows):
        return
    if after in ("'s", "’s"):
        yield (first, last + 1), 2
    elif has_verb and not is_a(after, "conjunction"):
        yield name, 0
    elif follows:
        yield name, 1
