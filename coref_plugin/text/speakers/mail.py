"""A mail thread: each message and each quoted reply belongs to its own writer."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import count

from coref_plugin.text.rewriting import BREAK, Edit, RewrittenText
from coref_plugin.text.speakers.addresses import Correspondents, Mailbox, mailbox
from coref_plugin.text.speakers.mail_headers import Header, headers
from coref_plugin.text.speakers.turn import Label, Transcript, Turn

_LINE = re.compile(r"\S.*")
_QUOTE_MARKS = re.compile(r"(?:\A\ufeff?|[\r\n])([> \t\xa0]*)")
_RECIPIENTS = ("to", "cc", "bcc")


@dataclass
class _Message:
    writer: str
    addressee: str | None
    """None until the thread shows it; empty if there are several."""


def read(plain: RewrittenText) -> Transcript:
    """Markdown has taken the ">" of quoted lines out of `plain`, so its source gives the depth."""
    text, found = plain.text, Transcript()
    starts = headers(text)
    if not starts:
        return found
    pending = list(zip(starts, _messages(text, starts, found)))[::-1]
    unnamed = (f"writer {number}" for number in count(1))
    lines = _depths(plain)
    at_depth: dict[int, _Message] = {}
    turns: list[tuple[int, _Message]] = []
    for number, (start, end, depth) in enumerate(lines):
        quoted = None
        while pending and pending[-1][0].start < end:
            header, message = pending.pop()
            found.edits += header.edits
            if header.is_attribution:
                quoted = header, message
            else:
                message.writer = message.writer or next(unnamed)
                at_depth = {d: each for d, each in at_depth.items() if d < depth}
                at_depth[depth] = message
        if depth not in at_depth:  # with no name on it, a quotation is from whoever is answered
            reply = at_depth.get(depth - 1, _Message("", None))
            at_depth[depth] = _Message(reply.addressee or next(unnamed), reply.writer or None)
        if not turns or turns[-1][1] is not at_depth[depth]:
            turns.append((start, at_depth[depth]))
            found.edits.append(Edit(start, start, BREAK))
        if quoted:
            header, message = quoted
            reply = at_depth[depth]
            message.addressee = reply.writer
            reply.addressee = message.writer if reply.addressee is None else reply.addressee
            below = (each for first, _, each in lines[number : number + 4] if first > header.end)
            inner = max(next(below, depth), depth)
            at_depth = {d: each for d, each in at_depth.items() if d < inner} | {inner: message}
    found.turns = [Turn(start, each.writer, each.addressee or "") for start, each in turns]
    return found


def _messages(text: str, starts: list[Header], found: Transcript) -> list[_Message]:
    """Who writes to whom under each header. Adds the labels of all who are named to `found`."""
    people = Correspondents()
    boxes: list[dict[str, list[Mailbox]]] = [{} for _ in starts]
    # Writers come first: a From line holds one person, so it shows how to split the lists.
    for names in ("from",), _RECIPIENTS:
        for header, fields in zip(starts, boxes):
            for name in names:
                own, spelled_out = (
                    _field(text, header, key, people) for key in (name, f"x-{name}")
                )
                paired = len(own) == len(spelled_out)
                for same in zip(own, spelled_out) if paired else zip(own + spelled_out):
                    people.add(*same)
                fields[name], fields[f"x-{name}"] = own, spelled_out
    messages = []
    for fields in boxes:
        for box in (box for each in fields.values() for box in each):
            found.labels += [Label(*span, people.name(box)) for span in box.spans]
        writer = people.name(fields["from"][0]) if fields["from"] else ""
        to = {people.name(box) for box in fields["to"]}
        messages.append(_Message(writer, None if not to else "" if len(to) > 1 else min(to)))
    return messages


def _field(text: str, header: Header, name: str, people: Correspondents) -> list[Mailbox]:
    if name not in header.fields:
        return []
    if name.endswith("from"):
        return list(filter(None, [mailbox(text, *header.fields[name])]))
    return list(people.split(text, *header.fields[name]))


def _depths(plain: RewrittenText) -> list[tuple[int, int, int]]:
    """The start and end of each line that holds text, and how many times it is quoted."""
    marks = list(_QUOTE_MARKS.finditer(plain.source))
    starts = [mark.start(1) for mark in marks]
    lines = []
    for line in _LINE.finditer(plain.text):
        position = plain.source_of(line.start(), line.start() + 1)[0]
        lines.append((*line.span(), marks[bisect_right(starts, position) - 1][1].count(">")))
    return lines
