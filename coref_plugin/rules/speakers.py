"""Who speaks each word, and to whom: from given labels, quotation marks and reporting verbs."""

from collections.abc import Iterator
from itertools import groupby

from coref_plugin.document import Span
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention, Turn, Voice
from coref_plugin.rules.parsing import Word

CLOSERS = {'"': '"”', "“": '”"', "‘": "’'", "'": "'’", "`": "'"}
# An unclosed quotation mark must not turn the rest of a book into speech.
MAX_QUOTATION = 400
# How many words of narration may lie between a quotation and its verb, or between two turns.
VERB_REACH = 12
TURN_REACH = 60


def assign_turns(
    words: list[Word], mentions: list[ParsedMention], labels: list[str] | None, lexicon: Lexicon
) -> None:
    """Sets each mention's `turn`, and the `voice` of those that stand for a participant."""
    turns = _labelled_turns(labels or [""] * len(words))
    names = {turn.speaker.name: turn.speaker for turn in turns}
    subjects = {m.head: m for m in mentions if m.kind != "list"}
    _attribute_quotations(words, subjects, turns, lexicon)
    for mention in mentions:
        mention.turn = turn = turns[mention.head.index]
        if mention.person == "I":
            mention.voice = turn.speaker
        elif mention.person == "you" or (turn.quoted and _is_vocative(mention, words)):
            mention.voice = turn.addressee
        elif mention.kind == "proper" and mention.voice is None:
            mention.voice = names.get(mention.text)


def _labelled_turns(labels: list[str]) -> list[Turn]:
    """One entry a word. A labelled speaker addresses the one before; the first, the one after."""
    voices: dict[str, Voice] = {}
    turns: list[Turn] = []
    for label, run in groupby(labels):
        name = label.replace("_", " ").lower()
        turn = Turn(voices.setdefault(name, Voice(name)))
        if name and turns and turns[-1].speaker.name:
            turn.addressee = turns[-1].speaker
            turns[-1].addressee = turns[-1].addressee or turn.speaker
        turns += [turn for _ in run]
    spoken_to = {voice: Voice() for voice in voices.values() if voice.name}
    for turn in turns:
        turn.addressee = turn.addressee or spoken_to.get(turn.speaker)
    return turns


def quotations(words: list[Word]) -> Iterator[Span]:
    """Outermost quotations, with their marks."""
    start = None
    for word in words:
        if start is not None and _closes(word, words[start], words):
            yield start, word.index
            start = None
        elif start is not None and _opens_paragraph(word, words[start], words):
            yield start, word.index - 1
            start = word.index
        elif start is None and _opens(word, words):
            start = word.index
        elif start is not None and word.index - start > MAX_QUOTATION:
            start = None


def _opens(word: Word, words: list[Word]) -> bool:
    if word.text not in CLOSERS or word.index + 1 == len(words):
        return False
    following = words[word.index + 1]
    if following.sentence != word.sentence:
        return word.text != "'"
    return word.text != "'" or word.index == 0 or words[word.index - 1].is_punctuation


def _closes(word: Word, opener: Word, words: list[Word]) -> bool:
    if word.text not in CLOSERS[opener.text] or _opens_paragraph(word, opener, words):
        return False
    return word.text in '"”' or word.tag != "POS" or words[word.index - 1].is_punctuation


def _opens_paragraph(word: Word, opener: Word, words: list[Word]) -> bool:
    """A long speech repeats its opening mark at each paragraph."""
    return word.text == opener.text == "“"


def _attribute_quotations(
    words: list[Word], subjects: dict[Word, ParsedMention], turns: list[Turn], lexicon: Lexicon
) -> None:
    spans = [span for span in quotations(words) if _is_speech(words[span[0] : span[1] + 1])]
    previous: Turn | None = None
    for place, (first, last) in enumerate(spans):
        start = spans[place - 1][1] + 1 if place else 0
        end = spans[place + 1][0] if place + 1 < len(spans) else len(words)
        before = words[max(start, first - TURN_REACH) : first]
        after = words[last + 1 : min(end, last + 1 + VERB_REACH)]
        if len(before) == TURN_REACH:
            previous = None
        subject = _reporter(words[first], words[last], before, after, subjects, lexicon)
        if subject is not None:
            own = turns[subject.head.index].speaker if subject.person == "I" else Voice()
            speaker = subject.voice = subject.voice or own
        else:
            speaker = (previous and previous.addressee) or Voice()
        if previous is None or previous.speaker is not speaker:
            turn = Turn(speaker, previous.speaker if previous else Voice(), quoted=True)
            previous = turn
        turns[first : last + 1] = [previous] * (last + 1 - first)


def _is_speech(quotation: list[Word]) -> bool:
    """A title or a term in quotation marks has no speaker."""
    return len(quotation) > 6 or (len(quotation) > 2 and quotation[-2].is_punctuation)


def _reporter(
    opener: Word,
    closer: Word,
    before: list[Word],
    after: list[Word],
    subjects: dict[Word, ParsedMention],
    lexicon: Lexicon,
) -> ParsedMention | None:
    """The subject of a reporting verb in the quotation's sentence, or else in an adjacent one."""
    searches = (
        [word for word in reversed(before) if word.sentence == opener.sentence],
        [word for word in after if word.sentence == closer.sentence],
        after[:4],
        [word for word in reversed(before) if word.sentence == opener.sentence - 1],
    )
    for narration in searches:
        for verb in narration:
            if verb.lemma in lexicon["reporting_verbs"] and verb.tag.startswith("VB"):
                if subject := _subject(verb, narration, subjects):
                    return subject
    return None


def _subject(
    verb: Word, narration: list[Word], subjects: dict[Word, ParsedMention]
) -> ParsedMention | None:
    """The parser often takes the inverted subject of "said Ann" for an object."""
    subject = subject_of(verb)
    if subject in narration and subject in subjects:
        return subjects[subject]
    following = (subjects.get(word) for word in narration if word.index > verb.index)
    return next((m for m in following if m and m.words[0].index == verb.index + 1), None)


def subject_of(word: Word) -> Word | None:
    """The subject of the nearest clause around a word that has one."""
    clause: Word | None = word
    for _ in range(8):
        if clause is None:
            break
        subject = clause.child("nsubj", "nsubjpass")
        if subject is not None and subject is not word:
            return subject
        clause = clause.head
    return None


def _is_vocative(mention: ParsedMention, words: list[Word]) -> bool:
    """A person's name or title set off by punctuation, as in "Come in, Ann"."""
    first, last = mention.words[0].index, mention.words[-1].index
    return (
        mention.animacy == "animate"
        and mention.kind in ("proper", "nominal")
        and mention.head.dep in ("npadvmod", "appos", "dep", "ROOT", "intj")
        and mention.words[0].tag != "DT"
        and last - first < 3
        and all(word.is_punctuation for word in (words[first - 1], *words[last + 1 : last + 2]))
    )
