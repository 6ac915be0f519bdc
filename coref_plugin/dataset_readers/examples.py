"""A training text with its annotations, and edits that keep the two in step."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from more_itertools import split_into

from coref_plugin.document import Document, Span
from coref_plugin.modules.supervision import Annotation, end_to_end


@dataclass(frozen=True)
class Example:
    """The document gives the words and speakers. Edits go by the first annotation."""

    document: Document
    annotations: list[Annotation]

    def __len__(self) -> int:
        return sum(map(len, self.document.sentences))

    def __add__(self, other: "Example") -> "Example":
        """One text after the other, with no entity in common."""
        ours, theirs, shift = self.document, other.document, len(self)
        pairs = zip(self.annotations, other.annotations, strict=True)
        speakers = (ours.speakers or [""] * shift) + (theirs.speakers or [""] * len(other))
        return Example(
            Document(ours.id, ours.sentences + theirs.sentences, speakers=speakers),
            [end_to_end(pair, (0, shift)) for pair in pairs],
        )

    def excerpt(self, start: int, stop: int) -> "Example":
        """This slice of the sentences."""
        document = self.document
        begin, end = (sum(map(len, document.sentences[:count])) for count in (start, stop))

        def move(span: Span) -> Span | None:
            return (span[0] - begin, span[1] - begin) if begin <= span[0] <= span[1] < end else None

        speakers = document.speakers and document.speakers[begin:end]
        part = Document(document.id, document.sentences[start:stop], speakers=speakers)
        return Example(part, self._moved(move))

    def reworded(
        self, changes: Mapping[int, list[str]], trailing: Container[int] = ()
    ) -> "Example":
        """With one or more words in the place of each word that `changes` numbers.

        Where that number is in `trailing`, a mention that ends there leaves the last of them out.
        """
        document = self.document
        runs = [changes.get(index, [word]) for index, word in enumerate(document.words)]
        starts = list(accumulate(map(len, runs), initial=0))
        by_sentence = split_into(runs, map(len, document.sentences))
        sentences = [list(chain.from_iterable(sentence)) for sentence in by_sentence]
        speakers = document.speakers and [
            speaker for speaker, run in zip(document.speakers, runs) for _ in run
        ]
        return Example(
            Document(document.id, sentences, speakers=speakers),
            self._moved(
                lambda span: (starts[span[0]], starts[span[1] + 1] - 1 - (span[1] in trailing))
            ),
        )

    def _moved(self, move: Callable[[Span], Span | None]) -> list[Annotation]:
        def kept(annotation: Annotation) -> Annotation:
            clusters = (list(filter(None, map(move, cluster))) for cluster in annotation.clusters)
            types = {new: name for span, name in annotation.types.items() if (new := move(span))}
            return replace(annotation, clusters=list(filter(None, clusters)), types=types)

        return list(map(kept, self.annotations))
