"""However a text is laid out, it gives the same words, with offsets into what was given."""

import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import strings

from coref_plugin._util.change_counts import Changes
from coref_plugin.formats.json.jsonl import from_json, to_json
from coref_plugin.text.offsets import with_mentions
from coref_plugin.text.rewriting import Edit, RewrittenText
from coref_plugin.text.tokenise import tokenise

PROSE = (
    "José Okafor—a well-known pilot—left the office at five. He said that the long-term plan - the "
    "first one - had failed in phase 1. Zoë, his mother-in-law, did not believe him."
)
LAYOUTS = {
    "BOM": lambda text: "\ufeff" + text,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "soft hyphens": lambda text: text.replace("pilot", "pi\xadlot").replace("lie", "\xad\r\nlie"),
    "ligatures": lambda text: text.replace("ffi", "\ufb03").replace("fi", "\ufb01"),
    "broken words": lambda text: text.replace("Okafor", "Oka-\nfor").replace("lie", "-\n  lie"),
    "padding": lambda text: text.replace(". ", ".\0 "),
    "colours": lambda text: text.replace("Zoë", "\x1b[1;32mZoë\x1b[0m"),
    "typed dashes": lambda text: text.replace("—", "--"),
    "emphasis": lambda text: text.replace("José Okafor", "**José *Okafor***").replace("He", "_He_"),
    "links": lambda text: text.replace("the office", '[the office](https://example.org/his "it")'),
    "reference links": lambda text: text.replace("Zoë", "[Zoë][1]") + "\n\n[1]: /people/her",
    "HTML": lambda text: text.replace("Zoë", "<b>Zo&euml;</b><!-- she -->"),
    "a quotation": lambda text: textwrap.indent(textwrap.fill(text, 50), "> "),
    "an indented paragraph": lambda text: textwrap.indent(textwrap.fill(text, 50), "    "),
    "an indented first line": lambda text: "\t" + textwrap.fill(text, 50),
}


def sentences(text, **options):
    return " | ".join(" ".join(words) for words in tokenise(text, **options).sentences)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_changes_no_word_or_sentence(layout):
    text = LAYOUTS[layout](PROSE)
    document = tokenise(text)
    assert document.text == text != PROSE
    assert document.sentences == tokenise(PROSE).sentences
    start, end = document.offsets[document.words.index("him")]
    assert text[start:end] == "him"


def test_no_width_of_wrapping_changes_them():
    for width in range(25, 100):
        assert sentences(textwrap.fill(PROSE, width)) == sentences(PROSE), width


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# The plan\nIt failed", "The plan | It failed"),
        ("The plan\n===\nIt failed", "The plan | It failed"),
        ("Results\nThe plan failed in the end.", "Results | The plan failed in the end ."),
        ("Buy:\n- milk\n- [x] eggs\n  1. six", "Buy : | milk | eggs | six"),
        ("• milk\n• eggs", "milk | eggs"),
        (
            "| who | why |\n|---|---|\n| Ana \\| Bo | she | more |",
            "who | why | Ana | Bo | she | | more |",
        ),
        ("Run\n```sh\nshe ran\n\nhe ran\n```\nand wait", "Run | and wait"),
        ("Run\n\n~~~\nshe ran\n~~~\nand wait", "Run | and wait"),
        ("Run\n\n    she = ran(1)\n\nand wait", "Run | and wait"),
        ("# Run\n\n    make it\n\nor\n\n    It is prose.", "Run | or | It is prose ."),
        ("---\ntitle: Her plan\n---\nIt failed[^1] ![her](a.png)", "It failed"),
        ("See https://example.org/her_(bike), or <www.example.org>.", "See , or ."),
        ("Call `run()` with --fast", "Call run ( ) with --fast"),
        ("pre-\nand post-\nlunch, 1901--1950", "pre- and post - lunch , 1901–1950"),
        ("The zorb-\nlax is a zorb-lax", "The zorb - lax is a zorb - lax"),
    ],
)
def test_blocks_end_sentences_and_code_and_urls_hold_no_words(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "She said ``no'' and ``never''. He said `yes' and `soon'.",
        "I don`t and won`t. It is 2*3*4, or d*mn n*ar.",
        "1984. It was cold <laughs> at AT&T; see a_b_c.",
        "[Ana]: Hi",
        "One.\n\n``` Two.\n\nThree.",
    ],
)
def test_what_only_looks_like_markdown_stays(text):
    assert "".join(tokenise(text).words) == "".join(text.split())


def test_dividers_hide_nothing():
    assert sentences("One.\n\n~~~\n\nTwo.\n~~~~~~~~\nThree.") == "One . | Two . | Three ."


def test_annotated_text_takes_the_same_road():
    text = "**Mi\xadra** left the of\ufb01ce. [She](her.md) ran."
    value = {"text": text, "char_clusters": [[[2, 7], [27, 30]], [[15, 24]]]}
    document = from_json(value)
    assert document.sentences == tokenise(text).sentences
    assert strings(document) == [["Mira", "She"], ["the office"]]


def test_a_given_mention_wins_over_the_layout():
    text = "Ana: See **it**.\nBo: I ran\n```\nthe job\n```"
    clusters = [[(9, 15), (31, 38)], [(17, 18)]]
    document = with_mentions(tokenise(text), clusters, Changes())
    assert document.char_clusters == clusters
    assert strings(document) == [["** it **", "the job"], ["B"]]
    assert [document.words[a : b + 1] for a, b, _ in document.speaker_labels] == [
        ["Ana"],
        ["B", "o"],
    ]
    assert document.speakers[-1] == "Bo"


EDITS = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3), st.text("XY", max_size=2)))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(EDITS, max_size=3))
def test_the_map_keeps_order_and_leads_each_untouched_character_home(steps):
    plain = RewrittenText("abcdefghijkl")
    for step in steps:
        length = len(plain.text)
        plain.apply(Edit(a, a + n, new) for a, n, new in step if a + n <= length)
    spans = [plain.source_of(index, index + 1) for index in range(len(plain.text))]
    untouched = [(span, found) for span, found in zip(spans, plain.text) if found.islower()]
    assert all(plain.source[start:end] == found for (start, end), found in untouched)
    assert all(left[1] <= right[0] for (left, _), (right, _) in pairwise(untouched))


PARTS = [
    *"Ana|I|you|e\u0301|\ufb01|\xad|\ufeff|\0|他|.|, | |\t|\n|\r\n|\n\n|-\n|--|*|**|_|~~|`".split(
        "|"
    ),
    *r"[ ] ](a.b) ![ < > <b> &amp; &#0; \ | |-| ``` # www.a.b/ a@b.c WEBVTT".split(),
    *("\n- ", "\n> ", "\n    ", "\nAna: ", "\nBo: I ", "\nFrom: ", "\nTo: ", "\nSubject: "),
    *(" wrote:\n", "\n00:01.000 --> 00:02.000\n", "<v Ana>"),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), st.data())
def test_any_text_gives_ordered_slices_and_keeps_a_given_mention(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    clusters = [[(start, end)]] if start < end else []
    document = tokenise(text, char_clusters=clusters, changes=Changes())
    edges = [edge for span in document.offsets for edge in span]
    assert edges == sorted(edges) and all(a < b <= len(text) for a, b in document.offsets)
    assert all(word.split() == [word] for word in document.words)
    for word, (first, last) in zip(document.words, document.offsets, strict=True):
        assert word == text[first:last] or not (
            text[first:last].isascii() and text[first:last].isalpha()
        )
    found = [text[a:b] for cluster in document.char_clusters for a, b in cluster]
    assert "".join(found) == text[start:end].strip()
    assert from_json(to_json(document)) == document
