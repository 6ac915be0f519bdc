"""What corpora disagree about: which phrases are mentions, and which links are written down."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    ontonotes_filters: bool
    """Drop quantified phrases, partitives, bare nouns, amounts and nationality adjectives."""
    link_generics: bool
    """Whether bare nouns and the "you" of "you know" corefer."""
    possessive_marker: bool
    """Whether a mention takes in its 's."""
    whole_appositions: bool
    """Whether "Ann, the cook" is one mention."""
    past_commas: bool
    """Whether a mention runs on into a clause or phrase that a comma sets off."""
    keep_predicates: bool
    """Whether post-processing leaves appositives and predicate nominals in their clusters."""
    people_and_places: bool
    """Keep only people, groups, places, buildings and vehicles."""


CONVENTIONS = {
    "ontonotes": Conventions(
        ontonotes_filters=True,
        link_generics=False,
        possessive_marker=True,
        whole_appositions=True,
        past_commas=True,
        keep_predicates=False,
        people_and_places=False,
    ),
    "litbank": Conventions(
        ontonotes_filters=False,
        link_generics=True,
        possessive_marker=False,
        whole_appositions=False,
        past_commas=False,
        keep_predicates=False,
        people_and_places=True,
    ),
    "gum": Conventions(
        ontonotes_filters=False,
        link_generics=True,
        possessive_marker=True,
        whole_appositions=False,
        past_commas=True,
        keep_predicates=True,
        people_and_places=False,
    ),
}
