"""Turns a "He" that carries on a story into somebody new, and splits its entity there.

In a corpus, a sentence that reads on smoothly nearly always has the old subject, and a model
learns to go by that and not by the name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random

from coref_plugin.dataset_readers.antecedents import fitted, is_pronoun, stands_alone
from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.document import Span

Kind = tuple[str, str | None, bool]
"""An entity's subject pronoun, its type, and whether it was introduced by a name."""


@Augmentation.register("new_subject")
class NewSubject(Augmentation):
    """The newcomer is another entity of the corpus, of the same kind. English only.

    An example that has no place for one is left out.
    """

    def __call__(self, examples: list[Example], random: Random) -> Iterator[Example]:
        self._phrases: defaultdict[Kind, list[list[str]]] = defaultdict(list)
        for example in examples:
            for kind, phrase, _ in _entities(example):
                self._phrases[kind].append(phrase)
        return super().__call__(examples, random)

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        words = example.document.words
        places = [(kind, word) for kind, _, later in _entities(example) for word in later]
        if not places:
            return []
        kind, word = random.choice(places)
        phrase = random.choice(self._phrases[kind])
        if phrase[-1].lower() in map(str.lower, words):
            return []
        annotations = [replace(a, clusters=_split(a.clusters, word)) for a in example.annotations]
        return [
            Example(example.document, annotations).reworded({word: fitted(phrase, words, word)})
        ]


def _entities(example: Example) -> Iterator[tuple[Kind, list[str], list[int]]]:
    """Those that are introduced in a few words, and are pronouns from then on. With each come
    the subject pronouns that are its first mention in a later sentence."""
    words, annotation = example.document.words, example.annotations[0]
    lengths = list(map(len, example.document.sentences))
    starts = [start for start, n in zip(accumulate(lengths, initial=0), lengths) for _ in range(n)]
    for first, *rest in map(sorted, annotation.clusters):
        phrase = words[first[0] : first[1] + 1]
        subjects = {words[word].lower() for word, _ in rest} & {"he", "she", "it"}
        if len(subjects) != 1 or not all(is_pronoun(words, span) for span in rest):
            continue
        is_name, type = all(word[:1].isupper() for word in phrase), annotation.types.get(first)
        is_thing = "it" in subjects and not (is_name and type in ("organization", "place"))
        if is_thing or not (stands_alone(phrase) and (is_name or phrase[0].lower() == "the")):
            continue
        later = [
            word
            for (previous, _), (word, _) in zip([first, *rest], rest)
            if previous < starts[word] and words[word].lower() in subjects
        ]
        yield (min(subjects), type, is_name), phrase, later


def _split(clusters: list[list[Span]], word: int) -> list[list[Span]]:
    found = []
    for cluster in clusters:
        cut = word if (word, word) in cluster else 0
        found += [[span for span in cluster if (span[0] < cut) == side] for side in (True, False)]
    return list(filter(None, found))
