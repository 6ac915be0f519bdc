"""WebVTT and SRT: the words of the cues, run together, and the voices that they name."""

import html
import re
from collections.abc import Iterator

from coref_plugin.text.rewriting import BREAK, Edit
from coref_plugin.text.speakers.turn import Label, Transcript, Turn, ends_sentence

_TIME = r"(?:\d+:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*", re.MULTILINE)
_START = re.compile(rf"\s*+(?:WEBVTT\b|(?:.*\n\s*+)?{_TIME}[ \t]*-->[ \t]*{_TIME})")
_ARROW = re.compile(r"^[ \t]*\d+:\d.{0,20}->.*", re.MULTILINE)
_BLOCK = re.compile(r"^[ \t]*\S.*(?:\n[ \t]*\S.*)*", re.MULTILINE)
_NO_CUE = re.compile(r"\s*(WEBVTT|NOTE|STYLE|REGION)\b")
_NUMBER = re.compile(r"^[ \t]*\d+[ \t]*\n\Z", re.MULTILINE)
_MARKUP = re.compile(
    r"<v(?:\.[^\s<>]+)?[ \t]+(?P<voice>[^<>\s][^<>\n]*)>"
    r"|^(?:<[ibu]>|[ \t])*(?P<change>-(?!-)|–|>>+|(?:&gt;){2,})"
    r"|(?P<entity>&#?\w+;)"
    r"|<rt>[^<>]*</rt>|</?(?:[bicuv]|font|lang|ruby|rt)\b[^<>\n]*>|<[\d:.]+>|\{\\[^{}\n]*\}",
    re.MULTILINE | re.IGNORECASE,
)


def are_captions(text: str) -> bool:
    return _START.match(text) is not None


def first_fault(text: str) -> int | None:
    """The number of the first line that should give a cue's times and does not."""
    if text.strip() and not are_captions(text):
        return 1
    faults = (line for line in _ARROW.finditer(text) if not _TIMING.match(line[0]))
    return next((text.count("\n", 0, line.start()) + 1 for line in faults), None)


def read(text: str, with_voices: bool) -> Transcript:
    """A dash or ">>" says only that someone else speaks, so its turn has no speaker."""
    found = Transcript()
    done, speaker, said = 0, "", ""
    for start, end in _payloads(text):
        found.edits.append(Edit(done, start, "\n"))  # a sentence runs on into the next cue
        done = start
        for markup in _MARKUP.finditer(text, start, end):
            said = text[done : markup.start()].strip() or said
            done = markup.end()
            voice = html.unescape(markup["voice"] or "").strip()
            if markup["change"] or (voice and not with_voices and voice != speaker):
                speaker = voice
                found.turns.append(Turn(markup.start(), ""))
                found.edits.append(Edit(*markup.span(), BREAK))
            elif voice and with_voices and (voice != speaker or ends_sentence(said, len(said))):
                speaker = voice
                first = markup.start("voice")
                last = first + len(markup["voice"].rstrip())
                found.turns.append(Turn(first, voice))
                found.labels.append(Label(first, last, voice))
                found.edits += [Edit(markup.start(), first, BREAK), Edit(last, done, ":" + BREAK)]
            else:
                found.edits.append(Edit(*markup.span(), html.unescape(markup["entity"] or "")))
        said = text[done:end].strip() or said
        done = end
    found.edits.append(Edit(done, len(text)))
    return found


def _payloads(text: str) -> Iterator[tuple[int, int]]:
    """The slices that hold what is said. The line above a timing is the name of its cue."""
    in_cues = False
    for block in _BLOCK.finditer(text):
        timings = list(_TIMING.finditer(text, *block.span()))
        if not timings and in_cues and not _NO_CUE.match(block[0]):
            if not block[0].strip().isdigit():
                yield block.span()  # a blank line within a cue
        in_cues |= bool(timings)
        for timing, following in zip(timings, [*timings[1:], None]):
            end = block.end()
            if following:  # cues with no blank line between them
                number = _NUMBER.search(text, timing.end(), following.start())
                end = (number or following).start() - 1
            if timing.end() + 1 < end:
                yield timing.end() + 1, end
