"""Makes an entity that is "they" into two, joined by "and".

Corpora mark such a phrase only where something refers to it, which is seldom, so a model learns
that it is no mention.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from coref_plugin.dataset_readers.antecedents import stands_alone
from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.invented_people import invented
from coref_plugin.dataset_readers.people import are_plain, in_place_of
from coref_plugin.document import Span
from coref_plugin.text.english.given_names import GENDERS
from coref_plugin.text.english.words import is_a, looks_plural

_THEY = ("they", "them", "their", "themselves")
_TYPES = ("person", "organization", "place", "object", "animal")


@Augmentation.register("coordination")
class Coordination(Augmentation):
    """People are invented, and other things are drawn from the corpus, which must have entity
    types. English only. An example that has no such entity is left out."""

    def __call__(self, examples: list[Example], random: Random) -> Iterator[Example]:
        self._phrases: defaultdict[str, list[list[str]]] = defaultdict(list)
        for example in examples:
            words = example.document.words
            for (first, last), type in example.annotations[0].types.items():
                phrase = words[first : last + 1]
                if is_a(phrase[0], "article"):
                    phrase[0] = phrase[0].lower()
                if stands_alone(phrase) and not looks_plural(phrase[-1]):
                    self._phrases[type].append(phrase)
        return super().__call__(examples, random)

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        groups = list(_groups(example))
        if not groups:
            return []
        span, type = random.choice(groups)
        taken = {word.lower() for word in example.document.words}
        if type == "person":
            one, other = (invented(random.choice(GENDERS), taken, random)[0] for _ in range(2))
        else:
            one, other = random.choices(self._phrases[type] or [["and"]], k=2)
            if len({one[-1].lower(), other[-1].lower()} - taken - {"and"}) < 2:
                return []
        changed = example.reworded(in_place_of(span, [*one, "and", *other], example))
        second = span[0] + len(one) + 1
        parts = {(span[0], second - 2): type, (second, second + len(other) - 1): type}
        annotations = [
            replace(a, clusters=a.clusters + [[part] for part in parts], types={**a.types, **parts})
            for a in changed.annotations
        ]
        return [Example(changed.document, annotations)]


def _groups(example: Example) -> Iterator[tuple[Span, str]]:
    """The first mention, and the type, of each entity that is "they" from then on."""
    words, annotation = example.document.words, example.annotations[0]
    marked = {span for each in example.annotations for c in each.clusters for span in c}
    for first, *rest in map(sorted, annotation.clusters):
        said = [" ".join(words[start : end + 1]).lower() for start, end in (first, *rest)]
        type = annotation.types.get(first, "")
        if rest and type in _TYPES and all(each in _THEY for each in said[1:]):
            if said[0] in _THEY[:2] or are_plain([first], words, marked):
                yield first, type
