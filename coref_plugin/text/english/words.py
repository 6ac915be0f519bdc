"""Word classes, and the words around a place in a text."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|\S")
_REACH = 80  # characters: no test here looks further than a few words


@cache
def _classes() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


@lru_cache(maxsize=2**14)
def is_a(word: str, *classes: str) -> bool:
    """Whether `word` is in any of these classes of words.toml."""
    word = word.lower().replace("’", "'")
    return any(word in _classes()[name] for name in classes)


@cache
def listed(name: str) -> frozenset[str]:
    entries = files(__package__).joinpath("word_lists", f"{name}.txt").read_text("utf-8")
    return frozenset(map(str.strip, re.split("[,=\n]", re.sub("#.*", "", entries)))) - {""}


@lru_cache(maxsize=2**14)
def is_listed(word: str, *lists: str) -> bool:
    """Whether `word` is in any of these files of word_lists/."""
    return any(word.lower() in listed(name) for name in lists)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def after(text: str, position: int) -> list[str]:
    """The next tokens, padded with empty strings."""
    return tokens(text[position : position + _REACH]) + ["", "", ""]


def before(text: str, position: int) -> list[str]:
    """The previous tokens, nearest first, padded with empty strings."""
    return tokens(text[max(0, position - _REACH) : position])[::-1] + ["", ""]


def is_past(word: str) -> bool:
    """A past tense, or a participle that is spelled like one."""
    regular = word.endswith("ed") and not is_a(word, "not_past")
    return word.islower() and (regular or is_a(word, "past", "past_or_participle"))


def is_adverb(word: str) -> bool:
    return is_a(word, "adverb") or (word.endswith("ly") and not is_a(word, "noun_in_ly"))


def looks_plural(noun: str) -> bool:
    noun = noun.lower() if len(noun) > 4 else noun  # "SAILORS", but not "CBS"
    regular = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    return regular or is_a(noun, "irregular_plural")


def ends_phrase(word: str) -> bool:
    """Whether `word` is one that cannot carry on a noun phrase: a stop, or a function word."""
    closed = ("determiner", "quantifier", "pronoun", "relative", "preposition", "conjunction")
    stem = re.sub(r"n['’]t$|['’]\w+$", "", word)
    return not word[:1].isalnum() or is_a(stem, *closed, "modal", "auxiliary", "adverb")


def starts_sentence(text: str, position: int) -> bool:
    """Whether a word here would have a capital whatever it was."""
    lead = text[max(0, position - _REACH) : position]
    return re.search(r"(^|[.!?:…\n\"“‘]|\s')[\W_]*$", lead) is not None
