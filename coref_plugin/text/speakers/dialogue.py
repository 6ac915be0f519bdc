"""Turns that open with their speaker's name: chats, interviews, plays and transcripts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from coref_plugin.text.rewriting import BREAK, Edit
from coref_plugin.text.speakers.label_kinds import Kind, kind_of
from coref_plugin.text.speakers.turn import Label, Transcript, Turn, ends_sentence

_TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp]\.?[Mm]\b\.?|Z|[+-]\d\d:?\d\d\b)?"
_DATE = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|Today|Yesterday)(?:,? at |,? |T)"
_STAMP = rf"[\[(]?(?:{_DATE})?{_TIME}(?: ?(?:-|–|-->) ?{_TIME})?[\])]?"
_NAME = r"[^\W\d_][\w.'’#-]{0,30}(?: \w[\w.'’#-]{0,30}){0,4}"
_BEFORE = rf"[ \t]*(?P<before>{_STAMP}[ \t]*(?:[-–—|:][ \t]*)?)?"
_AFTER = rf"(?P<after>[ \t]{{0,9}}(?:[-–—,|] )?{_STAMP})"
_ASIDE = r"(?:, [A-Z][A-Z .,&'-]{1,60})?(?: ?[(\[][^\d()\[\]\n]{1,40}[)\]])?"  # ", HOST (on air)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_BEFORE}\[?@?(?P<name>{_NAME}){_ASIDE}\]?{_AFTER}? ?(?:：|:(?![\d/:\\]))",
        rf"{_BEFORE}<[@+]?(?P<name>[^\W\d_][\w-]{{0,30}})>(?P<after>)(?= )",  # IRC
        rf"(?P<before>)[ \t]*(?P<name>{_NAME}){_AFTER}[ \t]*$",  # the name and time above the turn
    )
]
_IN_LINE = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)(?P<before>) +"
    r"(?P<name>[A-Z]\w{0,30}(?: [A-Z\d]\w{0,30})?)(?P<after>):(?= )"
)
_STAMP_LINE = re.compile(rf"^[ \t]*{_STAMP}[ \t]*$", re.MULTILINE)
_LINE = re.compile(r"^.*", re.MULTILINE)
_FIRST_PERSON = re.compile(r"\b(I|i|[Mm]y|me)\b(?!\.\w)|\?(?!\w)")
_SECOND_PERSON = re.compile(r"\b([Yy]our?|[Ww]e)\b")
_OPENING = 400  # characters of a turn that are looked at
_LONGEST_MEAN_TURN = 5000  # characters; labels further apart are accidents of a long text


@dataclass
class _Candidate:
    match: re.Match[str]
    name: str
    said: str = ""

    @property
    def is_timed(self) -> bool:
        return bool(self.match["before"] or self.match["after"])

    @property
    def is_talk(self) -> bool:
        """Whether the turn reads as speech, unlike a form's field or a glossary's entry."""
        addresses = not self.said[:1].islower() or self.name.islower()
        return bool(
            _FIRST_PERSON.search(self.said) or (addresses and _SECOND_PERSON.search(self.said))
        )

    @property
    def is_sentence(self) -> bool:
        opens = self.said[:1].isalpha() and not self.said[0].islower()
        return opens and ends_sentence(self.said, len(self.said))


def read(text: str, language: str, in_captions: bool) -> Transcript:
    candidates = list(_candidates(text, language, in_captions))
    for candidate, following in zip(candidates, [*candidates[1:], None]):
        start = candidate.match.end()
        end = min(following.match.start() if following else len(text), start + _OPENING)
        candidate.said = text[start:end].strip().partition(BREAK)[0]
    speakers = _speakers(candidates, len(text), language, in_captions)
    found = Transcript()
    for candidate in candidates:
        if (speaker := speakers.get(candidate.name.casefold())) is None:
            continue
        (start, end), (first, last) = candidate.match.span(), candidate.match.span("name")
        same = bool(found.turns) and found.turns[-1].speaker == speaker
        if in_captions and same and not ends_sentence(text, start):
            found.edits.append(Edit(start, end))  # each cue repeats it, even within a sentence
            continue
        found.turns.append(Turn(first, speaker))
        found.labels.append(Label(first, last, speaker))
        found.edits += [Edit(start, first, BREAK), Edit(last, end, ":" + BREAK)]
    if found.turns:
        found.edits += [Edit(*line.span()) for line in _STAMP_LINE.finditer(text)]
    return found


def _candidates(text: str, language: str, in_captions: bool) -> Iterator[_Candidate]:
    """A label cannot carry on a sentence of prose that was wrapped just before it."""
    may_start = True
    in_turns = False  # chats leave out their stops
    for line in _LINE.finditer(text):
        found = next(filter(None, (form.match(text, *line.span()) for form in _FORMS)), None)
        is_label = found is not None and kind_of(found["name"], language) is not None
        if found and is_label:
            candidate = _Candidate(found, found["name"])
            wraps = found["name"].islower() and kind_of(found["name"], language) is Kind.WORD
            if may_start or in_captions or candidate.is_timed or (in_turns and not wraps):
                in_turns = True
                yield candidate
                for later in _IN_LINE.finditer(text, found.end(), line.end()):
                    if kind_of(later["name"], language) in (Kind.PERSON, Kind.ROLE, Kind.RARE):
                        yield _Candidate(later, later["name"])
        content = line[0].strip()
        in_turns &= bool(content)
        is_title = len(content) < 40 and not is_label and (may_start or found is not None)
        may_start = is_title or ends_sentence(content, len(content)) or content[-1].isdigit()


def _speakers(
    candidates: list[_Candidate], length: int, language: str, in_captions: bool
) -> dict[str, str]:
    """The speaker's name for each label that is one, by the label in lower case."""
    turns_of = defaultdict(list)
    for candidate in candidates:
        turns_of[candidate.name.casefold()].append(candidate)
    kinds = {label: kind_of(turns[0].name, language) for label, turns in turns_of.items()}
    chosen = {
        label: turns
        for label, turns in turns_of.items()
        if _may_speak(kinds[label], turns, in_captions)
    }
    turns = [turn for each in chosen.values() for turn in each]
    recurs = len(turns) > len(chosen)
    named = any(kinds[label] in (Kind.PERSON, Kind.ROLE) for label in chosen)
    if not (recurs or any(kinds[label] is not Kind.WORD for label in chosen)):
        return {}
    if not (in_captions or _is_dialogue(turns, len(chosen), length, recurs or named)):
        return {}
    return _full_names(chosen)


def _may_speak(kind: Kind | None, turns: list[_Candidate], in_captions: bool) -> bool:
    if kind in (Kind.PERSON, Kind.RARE) or any(turn.is_talk for turn in turns):
        return True
    timed = in_captions or turns[0].is_timed
    if kind is Kind.ROLE:
        return timed or len(turns) > 1 or turns[0].is_sentence
    return timed and len(turns) > 1


def _is_dialogue(turns: list[_Candidate], speakers: int, length: int, is_likely: bool) -> bool:
    first = turns[0]
    if length - first.match.start() > _LONGEST_MEAN_TURN * len(turns) and len(turns) < 4:
        return False
    talks = any(turn.is_talk for turn in turns)
    if speakers == 1:
        # "Paul:" on a line of its own opens a letter, and "Emma: A Novel" is a title.
        text, end = first.match.string, first.match.end()
        on_its_line = bool(text[end : end + _OPENING].partition("\n")[0].strip())
        opens = not text[: first.match.start()].strip()
        return talks and (first.is_timed or len(turns) > 1 or (on_its_line and opens))
    sentences = 2 * sum(turn.is_sentence for turn in turns) >= len(turns)
    return talks or all(turn.is_timed for turn in turns) or (sentences and is_likely)


def _full_names(turns_of: dict[str, list[_Candidate]]) -> dict[str, str]:
    """A transcript may give "JANE DOE" once, and "DOE" from then on."""
    names: dict[str, str] = {}
    introduced: defaultdict[str, set[str]] = defaultdict(set)
    for label, turns in turns_of.items():
        fuller = introduced[label]
        names[label] = min(fuller) if len(fuller) == 1 else turns[0].name
        if len(turns) == 1 and len(words := label.split()) > 1 and words[-1].isalpha():
            for word in words[0], words[-1]:
                introduced[word].add(turns[0].name)
    return names
