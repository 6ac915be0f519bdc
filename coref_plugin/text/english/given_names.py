"""Given names, by the gender of most people who have them."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from coref_plugin.text.english.words import listed

GENDERS = ("female", "male")
_UNDECOMPOSED = str.maketrans("łøđı", "lodi")  # Unicode has no accent to take off these


@cache
def given_names(gender: str) -> frozenset[str]:
    """In lower case."""
    more = tomllib.loads(files(__package__).joinpath("given_names.toml").read_text("utf-8"))
    own, either = (set(more[key].lower().split()) for key in (gender, "either"))
    return (listed(f"{gender}_names") | own) - either


def gender_of_given(name: str) -> str:
    """Empty for a name that is not listed. Accents and letter case make no difference."""
    decomposed = unicodedata.normalize("NFKD", name.lower().translate(_UNDECOMPOSED))
    plain = decomposed.encode("ascii", "ignore").decode()
    return next((gender for gender in GENDERS if plain in given_names(gender)), "")
