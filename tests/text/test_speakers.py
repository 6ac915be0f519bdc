"""Who says each part of a raw text."""

from itertools import groupby

import pytest

from coref_plugin.errors import CorefError
from coref_plugin.text.chat import from_messages
from coref_plugin.text.tokenise import tokenise

THREAD = """\
From: Ana Ruiz <ana@example.org>
To: "Lind, Bo" <bo@example.org>
Date: Tue, 2 Mar 2021 10:00:00 +0000
Subject: Re: bike

Bo: I did.

On Mon, Mar 1, 2021 at 10:02 AM Bo Lind <
bo@example.org> wrote:
> Did you sell it?
>
> On 1 Mar 2021, at 09:00, ana@example.org wrote:
>> I have a bike.
> Tell me.
I will.

-----Original Message-----
From: Lind, Bo
Sent: Monday, March 1, 2021 8:00 AM
To: Ruiz, Ana; Cy Dee
Subject: bike

I need one.
"""


def turns(document):
    """Each run of one speaker's words, with the speaker."""
    runs = groupby(zip(document.speakers, document.words), key=lambda pair: pair[0])
    return [(speaker, " ".join(word for _, word in run)) for speaker, run in runs]


def labels(document):
    offsets = document.offsets
    return [
        (document.text[offsets[a][0] : offsets[b][1]], n) for a, b, n in document.speaker_labels
    ]


def voices(document, *words):
    """Speaker and addressee at each of these words."""
    places = [document.words.index(word) for word in words]
    return [(document.speakers[place], document.addressees[place]) for place in places]


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:\n",
        "**{}:** ",
        "\n**{}**: ",
        "- {}: ",
        "[{}]: ",
        "{} (laughing): ",
        "[00:01:02] {}: ",
        "00:01 {}: ",
        "{} (10:02 AM): ",
        "{} [10:02]: ",
        "12/03/2021, 10:02 - {}: ",
        "\u200e[12/03/21, 10:02:11\u202fPM] {}: ",
        "2021-03-12T10:02:11Z {}: ",
        "00:01:02\n{}: ",
        "{}  0:03\n",
        "[10:02] <{}> ",
    ],
)
def test_a_label_opens_a_turn_and_a_sentence(label):
    document = tokenise(f"{label.format('Priya')}I sold it\r\n{label.format('Tomasz')}Good")
    assert document.sentences == [["Priya", ":"], ["I", "sold", "it"], ["Tomasz", ":"], ["Good"]]
    assert document.speakers == ["Priya"] * 5 + ["Tomasz"] * 3
    assert labels(document) == [("Priya", "Priya"), ("Tomasz", "Tomasz")]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Dr. Lee: How are you?\nPatient: Well.", ["Dr. Lee", "Patient"]),
        ("Speaker 1: I left.\nSpeaker 2: Good.", ["Speaker 1", "Speaker 2"]),
        ("Q: Where?\nA: At home.", ["Q", "A"]),
        ("THE COURT: Sit down.\nMR. HALE: I will.", ["THE COURT", "MR. HALE"]),
        ("ana: i left\nbo_99: why\nANA: tired", ["ana", "bo_99", "ana"]),
        ("Ana: I left. Bo: Why?", ["Ana", "Bo"]),
        ("Ana: I left.", ["Ana"]),
        (
            "JANE DOE, HOST: Hello.\nIVO ROE: I came.\nDOE: Good.",
            ["JANE DOE", "IVO ROE", "JANE DOE"],
        ),
        ("A talk from May.\n\nAna: I left.\nNote: I slept.\nBo: Why?", ["", "Ana", "Bo"]),
        ("Ana: Try ```\nBo: I did: ```yaml\nCy: 1\n```\nAna: Good.", ["Ana", "Bo", "Ana"]),
        ("Jürgen: Ich gehe.\nÅsa: Warum?", ["Jürgen", "Åsa"]),
    ],
)
def test_who_speaks(text, speakers):
    assert [speaker for speaker, _ in turns(tokenise(text))] == speakers


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left.\nWarning: you must not.\nNote: I did.",
        "Step 1: You open it.\nStep 2: You shut it.",
        "Author: Jane Hale\nColour: red\nBudget: 5",
        "Budget: I think it is small.\nWeather: Do you like it?",
        "Paul:\nI got your letter.",
        "Emma: A Novel\n\nI was born in May.",
        "After a long and rather tiring day at the mill he said to\nMira: I am going home.",
        "From: Paris\nTo: Rome\n\nThe train is slow.",
        "In 1815, Jane Austen wrote:\n\n> I am tired.",
    ],
)
def test_what_is_no_speaker_is_read_as_prose(text):
    assert tokenise(text) == tokenise(text, find_speakers=False)


def test_speakers_can_be_turned_off():
    document = tokenise("Ana: I left.\nBo: Why?", find_speakers=False)
    assert document.speakers is document.speaker_labels is None
    assert document.words[:3] == ["Ana", ":", "I"]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE by her\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ana>I sold <i>my</i>\n\n"
        "00:02.000 --> 00:03.000\n<v Ana>bike.</v>\n\n"
        "00:03.000 --> 00:04.000\n<v.loud Bo>Wh&#121;?",
        "1\r\n00:00:01,000 --> 00:00:02,000\r\nAna: I sold my\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\n"
        "{\\an8}bike.\r\n3\r\n00:00:03,000 --> 00:00:04,000\r\n- Bo: Why?\r\n",
    ],
)
def test_a_sentence_runs_on_through_the_cues_of_captions(text):
    document = tokenise(text)
    assert turns(document) == [("Ana", "Ana : I sold my bike ."), ("Bo", "Bo : Why ?")]
    assert len(document.sentences) == 4
    assert labels(document) == [("Ana", "Ana"), ("Bo", "Bo")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_part_of_a_thread_belongs_to_its_writer(line_end):
    document = tokenise(THREAD.replace("\n", line_end))
    ana, bo = "Ana Ruiz", "Bo Lind"
    assert voices(document, "did", "sell", "have", "Tell", "will", "need") == [
        *[(ana, bo), (bo, ana)] * 2,
        (ana, bo),
        (bo, ""),
    ]
    assert set(labels(document)) == {
        *((label, ana) for label in (ana, "ana@example.org", "Ruiz, Ana")),
        *((label, bo) for label in (bo, "bo@example.org", "Lind, Bo")),
        ("Cy Dee", "Cy Dee"),
    }


def test_a_quotation_without_a_name_is_the_recipients():
    document = tokenise("From: Ana <a@example.org>\nTo: Bo\n\n> I asked.\nI answer.")
    assert voices(document, "asked", "answer") == [("Bo", "Ana"), ("Ana", "Bo")]


def test_a_reply_without_a_header_has_a_writer_of_its_own():
    document = tokenise("I will.\n\nOn Monday, Bo <bo@example.org> wrote:\n> Can you?")
    assert voices(document, "will", "Can") == [("writer 1", "Bo"), ("Bo", "writer 1")]


def test_the_writer_may_stand_above_the_to_line():
    document = tokenise("Ana Ruiz/HOU\n04/13/2001 10:56 AM\nTo: Bo Lind/NA\nSubject: x\nI left.")
    assert voices(document, "left") == [("Ana Ruiz", "Bo Lind")]


def test_messages_keep_their_own_speakers_and_layout():
    document = from_messages(
        [
            {"role": "system", "content": "You help."},
            {"role": "user", "name": "Ana R", "content": "Bo: I *ran*\n```\ncode"},
            {"Role": "assistant", "content": [{"type": "text", "text": "Good"}]},
        ]
    )
    assert turns(document)[0] == ("system", "system : You help .")
    assert voices(document, "help", "ran", "Good") == [
        ("system", "assistant"),
        ("Ana R", "assistant"),
        ("assistant", "Ana R"),
    ]
    assert [label for label, _ in labels(document)] == ["system", "Ana R", "assistant"]
    assert [document.text[start:end] for start, end in document.offsets] == document.words


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"content": "Hi"}, '"role" or "name" is missing'),
        ({"role": "user", "text": "Hi"}, '"content" is missing'),
        ({"role": "user", "content": 3}, '"content" must be a string'),
        ("Hi", "expected an object"),
    ],
)
def test_a_bad_message_is_named(message, cause):
    with pytest.raises(CorefError, match=f"message 2: {cause}"):
        from_messages([{"role": "user", "content": "Hi"}, message])
