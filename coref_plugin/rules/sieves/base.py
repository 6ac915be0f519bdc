"""What a sieve is, how it is registered, and the pass that it makes over a document."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from coref_plugin.errors import CorefError
from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.filters import is_generic
from coref_plugin.rules.mention import ParsedMention

Test = Callable[[ParsedMention, ParsedMention, Discourse], bool]
Search = Callable[[Discourse], Iterable[tuple[ParsedMention, Iterable[ParsedMention]]]]


@dataclass(frozen=True)
class Sieve:
    name: str
    accepts: Test
    search: Search
    every_mention: bool
    obeys_bans: bool

    def apply(self, discourse: Discourse) -> None:
        """One pass from left to right. The first acceptable antecedent wins."""
        for mention, candidates in self.search(discourse):
            if self.every_mention or _seeks_antecedent(mention, discourse):
                for antecedent in candidates:
                    if self._may_link(mention, antecedent, discourse):
                        discourse.link(mention, antecedent, self.name)
                        break

    def _may_link(
        self, mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse
    ) -> bool:
        if mention.cluster is antecedent.cluster:
            return False
        if self.obeys_bans and _is_banned(mention, antecedent, discourse):
            return False
        return self.accepts(mention, antecedent, discourse)


SIEVES: dict[str, Sieve] = {}


def within(sentences: int) -> Search:
    """Candidates from the mention's sentence and so many before it."""
    return lambda discourse: ((m, discourse.nearby(m, sentences)) for m in discourse.mentions)


def sharing(keys: Callable[[ParsedMention], Iterable[Hashable]]) -> Search:
    """Candidates at any distance that have a key in common with the mention."""
    return lambda discourse: discourse.sharing(keys)


def sieve(
    name: str, search: Search = within(3), *, every_mention: bool = False, obeys_bans: bool = True
) -> Callable[[Test], Test]:
    """Registers `test(mention, antecedent, discourse)`, which says whether the two corefer.

    Unless `every_mention` is set, only the first mention of a cluster looks for an antecedent,
    and only if it is not indefinite.
    """

    def register(test: Test) -> Test:
        if name in SIEVES:
            raise CorefError(f"a sieve named {name!r} is registered already")
        SIEVES[name] = Sieve(name, test, search, every_mention, obeys_bans)
        return test

    return register


def is_indefinite(mention: ParsedMention, discourse: Discourse) -> bool:
    opener = mention.words[0].lower
    return opener in ("a", "an") or opener in discourse.lexicon["indefinites"]


def _seeks_antecedent(mention: ParsedMention, discourse: Discourse) -> bool:
    return mention is mention.cluster.first and not is_indefinite(mention, discourse)


def _is_banned(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    if antecedent.cluster in mention.cluster.banned:
        return True
    if antecedent.contains(mention) or mention.contains(antecedent):
        return True
    if mention.text == "this" and mention.sentence - antecedent.sentence > 3:
        return True
    is_vocative = mention.voice is not None and not mention.is_pronoun
    if discourse.conventions.link_generics or is_vocative:
        return False
    return is_generic(mention)
