"""The rule-based resolver: parse, detect mentions, run the sieves in order, post-process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.rules.conventions import CONVENTIONS
from coref_plugin.rules.discourse import Discourse, Link
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.parsing import Word, load_pipeline, parse, tree
from coref_plugin.rules.postprocessing import final_clusters
from coref_plugin.rules.sieves import PRESETS, SIEVES


@dataclass(frozen=True)
class Labelling:
    document: Document
    """A copy of the input, with the rules' clusters in place of any that it had."""
    links: list[Link]
    """Every link in the order made, even those whose mentions post-processing took out."""


class Teacher:
    """`sieves` is a preset ("1", "3" or "all") or a list of registered names, in running order.

    `word_lists` maps the name of a built-in list to a file of further entries.
    """

    def __init__(
        self,
        sieves: str | Sequence[str] = "all",
        conventions: str = "ontonotes",
        singletons: bool = False,
        word_lists: Mapping[str, str | Path] | None = None,
        pipeline: str = "en_core_web_sm",
    ) -> None:
        names = PRESETS.get(sieves, [sieves]) if isinstance(sieves, str) else sieves
        if unknown := [name for name in names if name not in SIEVES]:
            raise CorefError(
                f"there is no sieve {unknown[0]!r}. The presets are {', '.join(PRESETS)}; "
                f"the sieves are {', '.join(SIEVES)}"
            )
        if conventions not in CONVENTIONS:
            raise CorefError(f"conventions is one of {', '.join(CONVENTIONS)}, not {conventions!r}")
        self._sieves = [SIEVES[name] for name in names]
        self._conventions = CONVENTIONS[conventions]
        self._singletons = singletons
        self._lexicon = Lexicon(word_lists)
        self._pipeline = pipeline

    def label(self, document: Document) -> Labelling:
        return self._label_parsed(document, tree(parse(document, load_pipeline(self._pipeline))))

    def _label_parsed(self, document: Document, words: list[Word]) -> Labelling:
        discourse = Discourse(words, document.speakers, self._lexicon, self._conventions)
        for sieve in self._sieves:
            sieve.apply(discourse)
        clusters = final_clusters(discourse, self._singletons)
        return Labelling(
            replace(document, clusters=clusters, entity_types=None, quotations=None),
            discourse.links,
        )
