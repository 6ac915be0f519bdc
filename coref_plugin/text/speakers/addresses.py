"""The people of a mail thread, each under one name however its headers spell them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from coref_plugin.document import CharSpan
from coref_plugin.text.english.words import is_listed

ADDRESS = re.compile(r"(?<![\w.+-])\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+")
_SEPARATOR = re.compile(r"\"[^\"\n]*\"|<[^<>\n]*>|\([^()\n]*\)|([,;])")
_NAME = re.compile(r"[\s\"']*([^\W\d_][^<>\[\]()\"/@\n]{0,80})")


@dataclass
class Mailbox:
    """One item of a From, To or Cc line."""

    name: str
    address: str
    spans: list[CharSpan]

    @property
    def keys(self) -> list[str]:
        """Two mailboxes that share one are the same person's."""
        local = _words(self.address.partition("@")[0])
        keys = [
            self.address.lower(),
            " ".join(_words(self.name)),
            " ".join(local) * (len(local) > 1),
        ]
        return [key for key in keys if key]


def mailbox(text: str, start: int, end: int) -> Mailbox | None:
    """The name and the address in a slice such as `"Ruiz, Ana" <ana@example.org>`."""
    address = ADDRESS.search(text, start, end)
    found = _NAME.match(text, start, address.start() if address else end)
    name = found[1].rstrip(" \t',;") if found else ""
    spans = [(found.start(1), found.start(1) + len(name))] if found else []
    if address:
        spans.append(address.span())
    last, _, first = name.partition(",")
    name = " ".join(f"{first} {last}".split())
    return Mailbox(name, address[0] if address else "", spans) if spans else None


class Correspondents:
    def __init__(self) -> None:
        self._person_of: dict[str, int] = {}
        self._names: list[str] = []

    def add(self, *boxes: Mailbox) -> None:
        """Mailboxes of one person."""
        keys = [key for box in boxes for key in box.keys]
        known = (self._person_of[key] for key in keys if key in self._person_of)
        person = next(known, len(self._names))
        if person == len(self._names):
            self._names.append(boxes[0].name or boxes[0].address)
        if "@" in self._names[person]:
            self._names[person] = next((b.name for b in boxes if b.name), self._names[person])
        for key in keys:
            self._person_of.setdefault(key, person)

    def name(self, box: Mailbox) -> str:
        return self._names[self._person_of[box.keys[0]]] if box.keys else box.name

    def split(self, text: str, start: int, end: int) -> Iterator[Mailbox]:
        """The mailboxes of a list, where a comma also stands in "Ruiz, Ana"."""
        marks = [mark for mark in _SEPARATOR.finditer(text, start, end) if mark[1]]
        marks = [mark for mark in marks if mark[1] == ";"] or marks
        edges = [start - 1, *(mark.start() for mark in marks), end]
        items = [(left + 1, right) for left, right in pairwise(edges)][::-1]
        while items:
            first, last = items.pop()
            if (
                items
                and text[last] == ","
                and self._is_one(text[first:last], text[slice(*items[-1])])
            ):
                last = items.pop()[1]
            if box := mailbox(text, first, last):
                yield box

    def _is_one(self, surname: str, rest: str) -> bool:
        given = re.split(r"[<\[(]", rest)[0]
        if not re.fullmatch(r"\s*[\w'-]+", surname) or "@" in given or not given.strip():
            return False
        known = " ".join(_words(f"{surname} {given}")) in self._person_of
        return known or not is_listed(surname.strip(), "male_names", "female_names")


def _words(name: str) -> list[str]:
    """In a fixed order, and without initials."""
    return sorted(re.findall(r"[^\W\d_]{2,}", name.casefold()))
