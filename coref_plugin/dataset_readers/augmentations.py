"""Ways to make a corpus's documents more like the texts that users bring."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import exp, log
from random import Random

from allennlp.common import Registrable

from coref_plugin.dataset_readers.antecedents import name_stranded_pronouns
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.errors import CorefError
from coref_plugin.text.english.words import is_a

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")


class Augmentation(Registrable):
    """Changes a share, `probability`, of the examples, afresh in each pass over their corpus.

    `copies` makes more of an example that suits, for an augmentation that few do.
    """

    def __init__(self, probability: float = 1.0, copies: int = 1) -> None:
        if copies < 1:
            raise CorefError(f"an augmentation makes at least 1 copy, not {copies}")
        self._copies = copies
        if not 0 <= probability <= 1:
            raise CorefError(f"an augmentation's probability is from 0 to 1, not {probability}")
        self._probability = probability

    def __call__(self, examples: list[Example], random: Random) -> Iterator[Example]:
        for example in examples:
            if random.random() >= self._probability:
                yield example
            elif changed := list(self.change(example, examples, random)):
                yield from changed
                for _ in range(self._copies - 1):
                    yield from self.change(example, examples, random)

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterable[Example]:
        """What takes the place of `example`."""
        raise NotImplementedError


@Augmentation.register("excerpts")
class Excerpts(Augmentation):
    """Cuts a document into runs of whole sentences, with a log-uniform number of words.

    name_pronouns: a pronoun that the cut parts from its antecedent becomes a name. English only.
    drop_stranded: drop the runs in which such a pronoun finds no name, since they teach that "it"
    and "they" need no antecedent. A model that sees none at all may force a link.
    with_pronoun: keep only the runs that have a third-person pronoun. English only.
    """

    def __init__(
        self,
        min_words: int,
        max_words: int,
        name_pronouns: bool = False,
        with_pronoun: bool = False,
        probability: float = 1.0,
        drop_stranded: bool = False,
    ) -> None:
        super().__init__(probability)
        if drop_stranded and not name_pronouns:
            raise CorefError("drop_stranded needs name_pronouns")
        if not 1 <= min_words <= max_words:
            raise CorefError(f"no excerpt can have from {min_words} to {max_words} words")
        self._bounds = log(min_words), log(max_words)
        self._name_pronouns = name_pronouns
        self._drop_stranded = drop_stranded
        self._with_pronoun = with_pronoun

    def change(self, example: Example, corpus: list[Example], random: Random) -> Iterator[Example]:
        lengths, stop = list(map(len, example.document.sentences)), 0
        while stop < len(lengths):
            start, wanted = stop, exp(random.uniform(*self._bounds))
            while wanted > 0 and stop < len(lengths):
                wanted -= lengths[stop]
                stop += 1
            part = example.excerpt(start, stop)
            if self._name_pronouns:
                offset = sum(lengths[:start])
                part, all_named = name_stranded_pronouns(part, example, offset, random)
                if self._drop_stranded and not all_named:
                    continue
            if not self._with_pronoun or any(is_a(w, "replaceable") for w in part.document.words):
                yield part


@Augmentation.register("join")
class Join(Augmentation):
    """Appends another example of the corpus, so that new entities come on the heels of old ones.

    Two that mention the same thing, or that both have an "I" or a "you", are left apart.
    """

    def change(self, example: Example, corpus: list[Example], random: Random) -> list[Example]:
        other = random.choice(corpus)
        clash = other.document.id == example.document.id or _heads(example) & _heads(other)
        return [example if clash else example + other]


def _heads(example: Example) -> set[str]:
    """The last word of each mention, with one stand-in for all that point at the speakers."""
    words = example.document.words
    last = (words[span[1]] for cluster in example.annotations[0].clusters for span in cluster)
    return {
        "I" if is_a(w, "participant") else w.lower() for w in last if not is_a(w, "replaceable")
    }


@Augmentation.register("lowercase")
class Lowercase(Augmentation):
    def change(self, example: Example, corpus: list[Example], random: Random) -> list[Example]:
        words = example.document.words
        return [example.reworded({index: [word.lower()] for index, word in enumerate(words)})]


@Augmentation.register("straight_quotes")
class StraightQuotes(Augmentation):
    """Quotation marks and apostrophes as a keyboard has them."""

    def change(self, example: Example, corpus: list[Example], random: Random) -> list[Example]:
        words = example.document.words
        return [example.reworded({i: [word.translate(_STRAIGHT)] for i, word in enumerate(words)})]


@Augmentation.register("drop_speakers")
class DropSpeakers(Augmentation):
    """keep_dialogues: without their speakers, they would teach that "I" is often "you" too."""

    def __init__(self, probability: float = 1.0, keep_dialogues: bool = False) -> None:
        super().__init__(probability)
        self._keep_dialogues = keep_dialogues

    def change(self, example: Example, corpus: list[Example], random: Random) -> list[Example]:
        if self._keep_dialogues and len(set(example.document.speakers or ())) > 1:
            return [example]
        return [replace(example, document=replace(example.document, speakers=None))]
