"""What each reader of speakers finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from coref_plugin.text.rewriting import Edit


class Turn(NamedTuple):
    """It lasts until the next turn starts."""

    start: int
    speaker: str
    """Empty where the text does not say."""
    addressee: str | None = None
    """None where it follows from the number of speakers; empty where there is no single one."""


class Label(NamedTuple):
    """A slice that says who speaks or is spoken to."""

    start: int
    end: int
    name: str


@dataclass
class Transcript:
    turns: list[Turn] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    """They leave out time stamps and the like, and make each label a sentence of its own."""


def ends_sentence(text: str, position: int) -> bool:
    """Whether what comes before `position` ends in a stop, or is nothing."""
    before = text[max(0, position - 200) : position].rstrip().rstrip("\"'”’")
    return not before or before[-1] in ".!?…:)]。！？؟।"
