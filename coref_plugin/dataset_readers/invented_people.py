"""Names and descriptions for the people that augmentations put into English texts."""

import tomllib
from functools import cache
from importlib.resources import files
from random import Random

from coref_plugin.text.english.given_names import given_names

_TITLES = {"female": ("Mrs.", "Ms.", "Miss"), "male": ("Mr.",)}


def given_name(gender: str, random: Random) -> str:
    return random.choice(_given_names(gender))


def invented(
    gender: str, taken: set[str], random: Random, named: bool = False
) -> tuple[list[str], list[str]]:
    """A first mention that shows the gender, and a later one. Its words are added to `taken`.

    `taken` is in lower case. Unless `named`, the person may be a description.
    """
    while True:
        given, family = given_name(gender, random), random.choice(_words("family_names"))
        titled = [random.choice(_TITLES[gender]), family]
        described = ["the", random.choice(_words(f"{gender}_nouns"))]
        forms = [
            ([given], [given]),
            ([given, family], [random.choice([given, family])]),
            (titled, titled),
            (described, described),
        ]
        ((full, short),) = random.choices(forms, [12, 3, 2, 0 if named else 3])
        own = {word.lower() for word in full if word not in ("the", titled[0])}
        if not own & taken:
            taken |= own
            return full, short


@cache
def _given_names(gender: str) -> list[str]:
    return sorted(map(str.title, given_names(gender)))


@cache
def _words(kind: str) -> list[str]:
    lists = tomllib.loads(files(__package__).joinpath("invented_people.toml").read_text("utf-8"))
    return lists[kind].split()
