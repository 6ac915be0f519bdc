"""The sieves. Importing this package registers the ten that come with it."""

from coref_plugin.rules.sieves import constructs, heads, pronouns, speaker, strings  # noqa: F401
from coref_plugin.rules.sieves.base import SIEVES, sharing, sieve, within

__all__ = ["PRESETS", "SIEVES", "sharing", "sieve", "within"]

PRESETS = {
    "1": ["exact_string"],
    "3": ["exact_string", "strict_head_a", "pronouns"],
    "all": [
        "speaker",
        "exact_string",
        "relaxed_string",
        "precise_constructs",
        "strict_head_a",
        "strict_head_b",
        "strict_head_c",
        "proper_head",
        "relaxed_head",
        "pronouns",
    ],
}
