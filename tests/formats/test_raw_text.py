"""Markdown, mail, captions and chat messages as files."""

import json
from email.message import EmailMessage

import pytest
from reading import FIXTURES, ids, only, read, refusal, saved

RAW = FIXTURES / "raw_text"
TALKS = ["notes.md", "talk.vtt", "film.srt", "messages.json"]
TURNS = [{"role": "user", "content": "I left."}, {"role": "assistant", "content": "Why?"}]
SAVES = {
    "as it is": lambda text: text,
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
}


def mail(**headers):
    message = EmailMessage()
    for name, value in {
        "From": "Ana <a@example.org>",
        "To": "Bo <b@example.org>",
        **headers,
    }.items():
        message[name] = value
    return message


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", TALKS)
def test_one_talk_in_each_format(name, save, tmp_path):
    document = only(saved(tmp_path, name.upper(), SAVES[save]((RAW / name).read_text("utf-8"))))
    assert " ".join(document.words) == "Zoë : I sold your bike . Bo : Did you ?"
    assert document.speakers == ["Zoë"] * 7 + ["Bo"] * 5
    assert [document.text[slice(*document.offsets[i])] for i in (0, 5, 10)] == [
        "Zoë",
        "bike",
        "you",
    ]


def test_a_folder_may_mix_them_and_speakers_can_be_turned_off():
    assert ids(RAW) == ["film", "messages", "notes", "reply", "talk"]
    assert [document.speakers for document in read(RAW, find_speakers=False)] == [None] * 5


@pytest.mark.parametrize("save", SAVES)
def test_a_mail_is_decoded(save, tmp_path):
    document = only(saved(tmp_path, "a.eml", SAVES[save]((RAW / "reply.eml").read_text())))
    assert document.text.startswith("From: Zoë Ruiz <zoe@example.org>\nTo: Bo Lind <bo@")
    assert "I sold it at the café, as you asked." in document.text
    speaker_of = dict(zip(document.words, document.speakers))
    assert (speaker_of["sold"], speaker_of["sell"]) == ("Zoë Ruiz", "Bo Lind")


def test_an_html_mail_keeps_its_quotation_and_counts_its_attachment(tmp_path, caplog):
    message = mail()
    body = "<style>p {}</style><p>I <b>pay</b> £5.</p><blockquote>I ask.</blockquote>"
    message.set_content(body, subtype="html", charset="latin-1", cte="base64")
    message.add_attachment("She ran.", filename="note.txt")
    document = only(saved(tmp_path, "a.eml", message.as_string()))
    assert document.sentences[2:] == [["I", "pay", "£", "5", "."], ["I", "ask", "."]]
    assert document.speakers[-4:] == ["Ana", "Bo", "Bo", "Bo"]
    assert "attachments left out: 1" in caplog.text


def test_of_two_forms_of_a_body_one_is_read(tmp_path):
    message = mail()
    message.set_content("I left.")
    message.add_alternative("<p>I left.</p>", subtype="html")
    assert only(saved(tmp_path, "a.eml", message.as_string())).words.count("left") == 1


def test_a_mail_that_does_not_name_its_encoding_needs_the_option(tmp_path):
    path = saved(tmp_path, "a.eml", "From: a@example.org\n\ncafé", "cp1252")
    assert "--encoding" in str(refusal(path))
    assert only(path, encoding="cp1252").words[-1] == "café"


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.eml", "Mira left.", 1, "header lines"),
        ("a.srt", "Mira left.", 1, "a cue's times"),
        ("a.vtt", "WEBVTT\n\n00:01.000 -> 00:02.000\nHi", 3, "a cue's times"),
        ("a.jsonl", json.dumps(TURNS[0]) + '\n{"role": "user"}', 2, '"content" is missing'),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(name, text, line, cause, tmp_path):
    error = refusal(saved(tmp_path, name, text))
    assert error.line == line and cause in error.cause


@pytest.mark.parametrize(
    ("lines", "count"), [([TURNS], 1), (TURNS, 1), ([TURNS] * 2, 2), ([{"messages": TURNS}] * 2, 2)]
)
def test_messages_as_a_list_or_line_by_line(lines, count, tmp_path):
    documents = read(saved(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines))))
    assert [document.text for document in documents] == ["user: I left.\n\nassistant: Why?"] * count


def test_speakers_that_the_user_gives_win(tmp_path):
    sentences = [["Ana", ":", "I"], ["Bo", ":", "I"]]
    line = {"text": "Ana: I\nBo: I", "sentences": sentences, "speakers": ["x", "x"]}
    document = only(saved(tmp_path, "a.jsonl", json.dumps(line)))
    assert (document.speakers, document.speaker_labels) == (["x"] * 6, None)
