"""Finds the phrases that may be mentions: names, noun phrases, pronouns and coordinations."""

from collections.abc import Iterator
from itertools import takewhile

from coref_plugin.rules.attributes import PRONOUNS, is_person_noun
from coref_plugin.rules.conventions import Conventions
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.parsing import Word

# A wider subtree is nearly always a parsing error. The limit also bounds the work for a mention.
MAX_WIDTH = 40
PREMODIFIERS = {"det", "predet", "poss", "amod", "compound", "nmod", "nummod", "quantmod"}
POSTMODIFIERS = {"prep", "relcl", "acl", "nummod", "amod"}
INSIDE_A_PHRASE = {"compound", "nmod", "amod", "det", "predet", "nummod", "quantmod", "case"}
NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "EVENT", "PRODUCT", "WORK_OF_ART", "LAW"}
BREAKS = {";", ":", "--", "—", "(", "!", "?", '"', "“", "”"}


def detect(words: list[Word], lexicon: Lexicon, conventions: Conventions) -> list[ParsedMention]:
    """Each span once, by start, the longer first."""
    found: dict[tuple[int, int], ParsedMention] = {}
    for word in words:
        for mention in _headed_by(word, words, lexicon, conventions):
            found.setdefault(mention.span, mention)
    return [found[span] for span in sorted(found, key=lambda span: (span[0], -span[1]))]


def _headed_by(
    word: Word, words: list[Word], lexicon: Lexicon, conventions: Conventions
) -> Iterator[ParsedMention]:
    alone = (word.index, word.index)
    if _is_pronoun(word):
        yield ParsedMention([word], word, "pronoun", alone)
        first = word.index
    elif _is_role(word, lexicon):
        yield ParsedMention([word], word, "nominal", alone, is_role=True)
        return
    elif _heads_a_phrase(word):
        first = _left_edge(word, words)
        phrase = words[first : _right_edge(word, words, POSTMODIFIERS) + 1]
        if not conventions.past_commas:
            phrase = list(takewhile(lambda w: w.index < word.index or w.text != ",", phrase))
        last = phrase[-1].index
        if conventions.whole_appositions:
            last = _right_edge(word, words, POSTMODIFIERS | {"appos"})
        if conventions.possessive_marker and last + 1 < len(words):
            last += words[last + 1].tag == "POS" and words[last + 1].sentence == word.sentence
        head = _before_company_suffix(word, phrase, lexicon)
        proper = head.tag.startswith("NNP") or (head.entity in NAMES and head.text[0].isupper())
        yield ParsedMention(phrase, head, "proper" if proper else "nominal", (first, last))
    else:
        return
    if word.dep != "conj" and (end := _end_of_coordination(word, words)):
        yield ParsedMention(words[first : end + 1], word, "list", (first, end))


def _is_pronoun(word: Word) -> bool:
    if word.tag in ("WP", "WP$", "WDT"):
        return modified_noun(word) is not None
    if word.lower in ("this", "that"):
        return word.tag == "DT" and word.dep in ("nsubj", "nsubjpass", "dobj", "pobj")
    if word.lower in ("mine", "us", "i"):  # also a pit, a country and a numeral
        return word.tag.startswith("PRP") and word.text != "US"
    return word.lower in PRONOUNS


def _is_role(word: Word, lexicon: Lexicon) -> bool:
    return (
        word.dep in ("compound", "nmod")
        and word.text.islower()
        and word.head is not None
        and word.head.entity == "PERSON"
        and is_person_noun(word, lexicon)
    )


def _heads_a_phrase(word: Word) -> bool:
    if word.is_punctuation or word.dep in INSIDE_A_PHRASE:
        return False
    return word.tag.startswith("NN") or (word.tag == "CD" and word.entity == "DATE")


def modified_noun(pronoun: Word) -> Word | None:
    """The noun whose relative clause this pronoun opens."""
    word = pronoun.head
    for _ in range(3):  # who -> verb; whom -> to -> verb; whose -> noun -> of -> verb
        if word is None:
            break
        if word.dep == "relcl":
            return word.head
        word = word.head
    return None


def _left_edge(head: Word, words: list[Word]) -> int:
    edges = (child.first for child in head.children if child.dep in PREMODIFIERS)
    first = min((edge for edge in edges if 0 < head.index - edge < MAX_WIDTH), default=head.index)
    while words[first].is_punctuation and first < head.index:
        first += 1
    return first


def _right_edge(head: Word, words: list[Word], modifiers: set[str]) -> int:
    last = head.index
    for child in head.children:
        if child.index < head.index or child.dep == "punct":
            continue
        if child.dep not in modifiers or child.last - head.index > MAX_WIDTH:
            break
        if head.entity == "PERSON" and child.dep in ("prep", "acl", "amod"):
            break  # the parser hangs on a name what belongs to the verb
        if any(word.text in BREAKS for word in words[last + 1 : child.first + 1]):
            break
        last = child.last
    while words[last].is_punctuation and last > head.index:
        last -= 1
    return last


def _end_of_coordination(head: Word, words: list[Word]) -> int | None:
    conjunct, joined = head, False
    while (following := conjunct.child("conj")) and following.index > conjunct.index:
        if following.index - head.index > MAX_WIDTH:
            return None
        joined |= conjunct.child("cc") is not None
        conjunct = following
    if joined and conjunct.tag.startswith(("NN", "PRP")):
        return _right_edge(conjunct, words, POSTMODIFIERS)
    return None


def _before_company_suffix(head: Word, phrase: list[Word], lexicon: Lexicon) -> Word:
    if head.lower not in lexicon["company_suffixes"]:
        return head
    before = [word for word in phrase if word.index < head.index and not word.is_punctuation]
    return before[-1] if before else head
