"""The places where a message begins in a thread: header lines, and "On Monday, Ana wrote:"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coref_plugin.document import CharSpan
from coref_plugin.text.rewriting import BREAK, Edit
from coref_plugin.text.speakers.addresses import ADDRESS

_FIELD = re.compile(
    r"[ \t]*(from|to|b?cc|subject|date|sent(?: by)?|sender|(?:in-)?reply-to|importance|attachments"
    r"|message-id|references|received|return-path|mime-version|(?:content|x)-[\w-]{1,40}) ?:(?!/)",
    re.IGNORECASE,
)
_SHOWN = ("from", "to", "cc", "bcc", "subject", "x-from", "x-to", "x-cc")
_LINE = re.compile(r"^[ \t]*\S.*", re.MULTILINE)
_WHEN = r"\d{1,2}/\d{1,2}/\d{2,4} \d{1,2}:\d\d(?::\d\d)?(?: [AP]M)?(?: [A-Z]{3})?"
# Lotus Notes has no From line: the writer and the time stand above the To line.
_NOTES = re.compile(rf"^[ \t]*(\S.{{0,120}}?)(?: on |\s{{1,80}}){_WHEN}\s*\Z", re.MULTILINE)
_DIVIDER = re.compile(
    r"^[-_ \t]*(?:original (?:message|appointment)|(?:begin )?forwarded message:?)[-_ \t]*$",
    re.MULTILINE | re.IGNORECASE,
)
_WROTE = re.compile(r"\s(?:wrote|writes) ?:[ \t]*$", re.MULTILINE)
_DATED = re.compile(
    r"^[ \t]*(?:On|At) (?:[^\n]*\n?[^\n]*\d(?:\s?[AaPp]\.?[Mm]\.?)?(?:\s\(?[A-Z]{3,4}\)?)?,?"
    r"|\w+day,)\s(?=\D)(?=[^\d<]*(?:<[^<>]*>|\S*@\S*)?\Z)",
    re.MULTILINE,
)
_REACH = 250  # characters that an attribution, or the lines above a To line, may take up


@dataclass
class Header:
    start: int
    end: int
    fields: dict[str, CharSpan] = field(default_factory=dict)
    """The value of each field, by its name in lower case."""
    edits: list[Edit] = field(default_factory=list)
    is_attribution: bool = False


def headers(text: str) -> list[Header]:
    """In text order. There are none in a text that is not mail."""
    blocks = [block for block in _blocks(text) if _completed(block, text)]
    found = sorted([*blocks, *_attributions(text, bool(blocks))], key=lambda each: each.start)
    if found:
        found[0].edits += [Edit(*line.span(), BREAK) for line in _DIVIDER.finditer(text)]
    return found


def _blocks(text: str) -> Iterator[Header]:
    """Runs of fields. Each that names people, and the subject, becomes a sentence."""
    lines = [(line, _FIELD.match(text, *line.span())) for line in _LINE.finditer(text)]
    block, name = None, ""
    for (line, key), (below, next_key) in zip(lines, [*lines[1:], (None, None)]):
        if key:
            name = key[1].lower()
            if block and name in block.fields and name in _SHOWN:
                yield block
                block = None
            block = block or Header(line.start(), line.end())
            block.fields[name] = key.end(), line.end()
            block.edits.append(Edit(line.start(), line.start(), BREAK))
        elif block:
            adjoins = line.start() == block.end + 1
            in_list = text[block.end - 1] in ",;" and name != "subject"
            field_follows = next_key and below and below.start() == line.end() + 1
            folded = line[0][0] in " \t" or (field_follows and name != "subject")
            if not (adjoins and (in_list or folded)):
                yield block
                block = None
                continue
            block.fields[name] = block.fields[name][0], line.end()
        if block:
            block.end = line.end()
            if name not in _SHOWN or not text[slice(*block.fields[name])][:_REACH].strip():
                block.edits.append(Edit(*line.span()))
    if block:
        yield block


def _completed(block: Header, text: str) -> bool:
    """Whether the fields are a mail's, unlike a journey's "From:" and "To:". Finds its writer."""
    fields = block.fields
    block.edits.append(Edit(block.end, block.end, BREAK))
    if "from" not in fields:
        if not {"to", "subject"} <= fields.keys():
            return False
        if above := _NOTES.search(text, max(0, block.start - _REACH), block.start):
            block.start, fields["from"] = above.start(), above.span(1)
            block.edits += [Edit(above.start(), above.start(), BREAK)]
            block.edits += [Edit(above.end(1), above.end(), BREAK)]
        return True
    writer = text[slice(*fields["from"])].strip()
    if "@" in writer or fields.keys() & {"subject", "sent", "cc"}:
        return len(fields) > 1 or "@" in writer
    body = text[block.end : block.end + 4 * _REACH]
    return "to" in fields and writer[:1].isalpha() and bool(re.search(r"\b(I|[Yy]ou)\b", body))


def _attributions(text: str, in_mail: bool) -> Iterator[Header]:
    """An essay's "Austen wrote:" has neither a date nor an address."""
    for verb in _WROTE.finditer(text):
        reach = max(0, verb.start() - _REACH)
        line = max(text.rfind("\n", reach, verb.start()) + 1, reach)
        two_lines = max(text.rfind("\n", reach, max(line - 1, 0)) + 1, reach)
        dated = _DATED.match(text, line, verb.start())
        dated = dated or _DATED.match(text, two_lines, verb.start())
        start, name = dated.span() if dated else (line, line)
        writer = text[name : verb.start()]
        is_name = len(writer.split()) < 5 and writer.istitle()
        timed = dated and (in_mail or re.search(r"\d:\d\d|\d/\d|\d{4}-\d", dated[0]))
        if ADDRESS.search(writer) or timed or (is_name and in_mail):
            edits = [Edit(start, name, BREAK), Edit(verb.end(), verb.end(), BREAK)]
            yield Header(start, verb.end(), {"from": (name, verb.start())}, edits, True)
