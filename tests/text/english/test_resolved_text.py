import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked import parse

from coref_plugin import CorefError, Result, resolve_text
from coref_plugin.text.tokenise import tokenise


def resolve(marked):
    return resolve_text(*parse(marked))


def result(marked):
    text, clusters = parse(marked)
    return Result(tokenise(text, char_clusters=clusters), {}, "en", False)


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        # Possessives
        ("[1 Tomas] mended [1 his] net.", "Tomas mended Tomas's net."),
        ("[1 James] lost [1 his] key.", "James lost James's key."),
        ("Ask [1 the twins] for [1 their] key.", "Ask the twins for the twins' key."),
        ("Ask [1 the children] for [1 their] key.", "Ask the children for the children's key."),
        ("[1 Ada] said the hat was [1 hers].", "Ada said the hat was Ada's."),
        ("Lift [1 the bus] by [1 its] axle.", "Lift the bus by the bus's axle."),
        ("[1 Ada's] cat bit [1 her].", "Ada's cat bit Ada."),
        ("[1 Ada's] cat ate [1 her] lunch.", "Ada's cat ate Ada's lunch."),
        ("[1 The nuns'] van broke, so [1 they] walk.", "The nuns' van broke, so the nuns walk."),
        ("[1 SAILORS] LOSE [1 THEIR] PAY", "SAILORS LOSE SAILORS' PAY"),
        # Nesting
        (
            "[1 Ada] rang [2 [1 her] uncle]. [2 He] took [2 his] time.",
            "Ada rang Ada's uncle. Ada's uncle took Ada's uncle's time.",
        ),
        ("[2 [1 His] aunt] saw [1 Bo]. [2 She] ran.", "Bo's aunt saw Bo. Bo's aunt ran."),
        (
            "[1 The man who lost [1 his] hat] swore. [1 He] left.",
            "The man who lost his hat swore. The man left.",
        ),
        ("[1 Ada] came. We met [2 [1 her] and Bo].", "Ada came. We met Ada and Bo."),
        # Long names
        ("[1 Ada Rey, a pilot,] came. [1 She] sat.", "Ada Rey, a pilot, came. Ada Rey sat."),
        ("[1 Ada (Oslo) Rey] came. [1 She] sat.", "Ada (Oslo) Rey came. Ada Rey sat."),
        ("[1 Al, Bo and Cy] came. [1 They] sit.", "Al, Bo and Cy came. Al, Bo and Cy sit."),
        (
            "[1 A tall, thin man] came. [1 He] sat.",
            "A tall, thin man came. The tall, thin man sat.",
        ),
        ("[1 The old\nferry] sank. [1 It] leaked.", "The old\nferry sank. The old ferry leaked."),
        ("[1 The cook], [1 Bo], sat. [1 He] ate.", "The cook, Bo, sat. Bo ate."),
        ("[1 Acme Inc.] grew. We sold [1 it].", "Acme Inc. grew. We sold Acme Inc."),
        ("[1 🌊 Ada] swam. [1 She] won.", "🌊 Ada swam. Ada won."),
        # Capitals
        ("[1 The mill] shut. We miss [1 it].", "The mill shut. We miss the mill."),
        ("[1 Wolves] howl. We fear [1 them].", "Wolves howl. We fear wolves."),
        ("[1 Italians] cook. We like [1 them].", "Italians cook. We like Italians."),
        ("[1 Heavy snow] fell. We dug [1 it].", "Heavy snow fell. We dug heavy snow."),
        ("[1 New York] is big. I like [1 it].", "New York is big. I like New York."),
        ("[1 NASA] called. We rang [1 it].", "NASA called. We rang NASA."),
        ("Try [1 eBay]. [1 It] works.", "Try eBay. eBay works."),
        ("Call [1 Ada]. [1 SHE] KNOWS.", "Call Ada. ADA KNOWS."),
        ('I fed [1 the cat]. "[1 It] bit me."', 'I fed the cat. "The cat bit me."'),
        # Contractions and agreement
        ("I met [1 the vets]. [1 They]'re kind.", "I met the vets. The vets are kind."),
        ("[1 Ada] says [1 she’ll] come.", "Ada says Ada will come."),
        ("[1 Ada] says [1 she]'s late.", "Ada says Ada's late."),
        ("[1 Ada] said [1 she]'d never seen it.", "Ada said Ada had never seen it."),
        ("[1 Ada] said [1 she]'d stay.", "Ada said Ada would stay."),
        ("[1 The firm] said [1 they] would pay.", "The firm said the firm would pay."),
        ("[1 Ada] and--[1 she]--left", "Ada and--Ada--left"),
    ],
)
def test_pronouns_become_names(marked, resolved):
    assert resolve(marked) == resolved


@pytest.mark.parametrize(
    ("sentence", "possessive"),
    [
        ("Bo told her the news.", False),
        ("Bo spoke to her about it.", False),
        ("Bo gave her flowers.", False),
        ("Bo gave her flowers to Cy.", True),
        ("Bo thanked her warmly.", False),
        ("Bo met her family.", True),
        ("Bo took her lovely hat.", True),
        ("Bo met her only son.", True),
        ("Bo liked her very much.", False),
        ("Bo took her very old van.", True),
        ("Bo let her go.", False),
        ("Bo made her happy.", False),
        ("Bo made her bed.", True),
        ("Bo made her dizzy.", False),
        ("Bo left her speechless for a day.", False),
        ("Bo made her miserable.", False),
        ("Bo wants her gone.", False),
        ("Bo made her reconsider the offer.", False),
        ("Bo found her brilliant essay.", True),
        ("Bo found her servant.", True),
        ("Bo kept her money.", True),
        ("Bo heard her singing.", False),
        ("Bo saw her painting.", True),
        ("Bo drove her home.", False),
        ("Bo stood at her back.", True),
        ("Bo met her last week.", False),
        ("Bo read her last book.", True),
        ("Bo met her yesterday.", False),
        ("Bo met her two sons.", True),
        ('Bo met her "friend".', True),
        ("The man with her smiled.", False),
        ("Bo saw her", False),
    ],
)
def test_her_is_an_object_or_a_possessive(sentence, possessive):
    marked = "[1 Ada] came. " + re.sub(r"\bher\b", "[1 her]", sentence)
    name = "Ada's" if possessive else "Ada"
    assert resolve(marked) == "Ada came. " + re.sub(r"\bher\b", name, sentence)


@pytest.mark.parametrize(
    ("sentence", "phrase", "resolved"),
    [
        ("Bo asked her questions.", (5, 6), "Bo asked Ada's questions."),
        ("Bo asked her questions.", (6, 6), "Bo asked Ada questions."),
        ("Bo asked her\r\nquestions.", (6, 6), "Bo asked Ada\r\nquestions."),
        ("Bo gave her speech.", (5, 6), "Bo gave Ada's speech."),
        ("Bo met her London friends.", (6, 6), "Bo met Ada's London friends."),
        ("Bo asked her questions.", (6, 9), "Bo asked Ada's questions."),
    ],
)
def test_a_hidden_singleton_shows_where_the_phrase_after_her_begins(sentence, phrase, resolved):
    document = result("[1 Ada] came. " + sentence.replace("her", "[1 her]")).document
    found = Result(document, {}, "en", False, detected=[(0, 0), (5, 5), phrase])
    assert found.resolved_text() == f"Ada came. {resolved}"
    assert len(found.clusters) == 1


def test_her_is_possessive_where_an_object_would_be_reflexive():
    assert resolve("[1 Ada] gave [1 her] speech.") == "Ada gave Ada's speech."


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ada] cut [1 herself].",
        "[1 The twins] [1 themselves] said so.",
        "[1 She] lost [1 her] way.",
        "[1 This] is odd, but [1 it] works.",
        '"[1 I] am late for [1 my] train," said [1 Ada].',
        "[1 Ada], are [1 you] there?",
        "[1 The mill] shut. [1 The building] stands.",
        "The dam [1 collapsed]. [1 It] shocked us.",
        "[1 The dam was opened]. [1 It] shocked us.",
        "That [1 's] like voicemail . Yes , [1 it] is .",
        "They [1 ’re] late . [1 It] annoys me .",
        "[1 Every pilot] has [1 his] map.",
        "I tried [1 to wake Bo]. [1 It] was hard.",
        "One ran, but [1 the other] lost [1 its] way.",
        "[1 Nobody] lost [1 their] way.",
        "[1 The firm] says [1 they] are late, and [1 they]'ve paid.",
        "[1 Ada] left, didn't [1 she]?",
        "I fed [1 the cats]. I love [1 them] all.",
        "[1 A guest] brings [1 his] or [1 her] towel.",
        "[1 Ada] said [1 she]'d come.",
        "[1 Ada] saw t[1 he] sea.",
        "[1 [2 His] wife] met [2 [1 her] husband].",
    ],
)
def test_what_a_name_would_spoil_is_kept(marked):
    assert resolve(marked) == re.sub(r"\[\d |\]", "", marked)


def test_other_languages_are_refused():
    with pytest.raises(CorefError, match="English only, not 'de'"):
        resolve_text("Ada kam. Sie sang.", [[(0, 3), (9, 12)]], language="de")


@pytest.mark.parametrize("span", [(0, 99), (-1, 2), (2, 2), (3, 4), (0,), ("0", "3"), 0])
def test_bad_spans_are_refused(span):
    with pytest.raises(CorefError):
        resolve_text("Ada ran.", [[span]])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data())
def test_any_clusters_keep_every_word_but_the_pronouns(data):
    vocabulary = "Ada her her they its he the dogs , ( ) 's ' . who and - 🙂".split()
    words = data.draw(st.lists(st.sampled_from(vocabulary), min_size=1, max_size=10))
    starts = [len(" ".join([*words[:i], ""])) for i in range(len(words))]
    pairs = st.tuples(st.integers(0, len(words) - 1), st.integers(0, 3))
    ends = [start + len(word) for start, word in zip(starts, words)] + [len(" ".join(words))] * 3
    spans = pairs.map(lambda pair: (starts[pair[0]], ends[sum(pair)]))
    clusters = data.draw(st.lists(st.lists(spans, max_size=4), max_size=3))
    resolved = iter(resolve_text(" ".join(words), clusters).split())
    assert all(word in resolved for word in words if word not in ("her", "they", "its", "he"))


@pytest.mark.corpora
def test_reference_cases():
    path = Path(os.environ["COREF_CORPORA"]).parent / "cases" / "resolved_text.jsonl"
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    resolved = [resolve_text(case["text"], case["char_clusters"]) for case in cases]
    assert resolved and resolved == [case["resolved"] for case in cases]


@pytest.mark.parametrize(
    ("marked", "resolved"),
    [
        ("[1 Siemens] grew. [1 The company] hired.", "Siemens grew. Siemens hired."),
        ("[1 Acme] lost [1 the firm's] case.", "Acme lost Acme's case."),
        ("[1 Acme Inc.] left. I miss [1 this firm].", "Acme Inc. left. I miss Acme Inc."),
        ("[1 Siemens] is [1 the winner].", None),
        ("[1 Siemens], [1 the winner], grew.", None),
        ("[1 Siemens] grew. [1 The company that won] hired.", None),
        ("[1 Siemens] grew. I know [1 a big firm].", None),
        ("[1 A firm] grew. [1 The company] hired.", None),
        ("[1 Arsenal] won. [1 The players] are glad.", None),
    ],
)
def test_descriptions(marked, resolved):
    found = result(marked)
    assert found.resolved_text() == found.text
    assert found.resolved_text(descriptions=True) == (resolved or found.text)


@pytest.mark.parametrize(
    ("turn", "resolved"),
    [
        ("[1 I] am late, and [1 I] like [2 your] hat.", "Ana is late, and Ana likes Bo's hat."),
        ("[1 I]'m sure [2 you]'ve seen [1 me].", "Ana is sure Bo has seen Ana."),
        ("[1 I] don't know. [1 I] never try.", "Ana doesn't know. Ana never tries."),
        ("Do [2 you] fish? Why were [2 you] out?", "Does Bo fish? Why was Bo out?"),
        ("Can [1 I] go? [1 I] saw [2 you] leave.", "Can Ana go? Ana saw Bo leave."),
        ("[1 I] hope [2 you] watch [1 my] dog.", "Ana hopes Bo watches Ana's dog."),
        ("Cy and [1 I] are off. [1 I]'ll ring [2 you].", "Cy and Ana are off. Ana will ring Bo."),
        ("The book for [2 you] is here.", "The book for Bo is here."),
        ("[1 I] won't. [1 I] can't. [1 I] was out.", "Ana won't. Ana can't. Ana was out."),
        ("Thank [2 you]. See [2 you] soon.", "Thank you. See you soon."),
        ("[1 I] put it there [1 myself].", "I put it there myself."),
    ],
)
def test_speakers(turn, resolved):
    found = result(f"[2 Bo]: Hi.\n[1 Ana]: {turn}")
    assert found.resolved_text() == found.text
    assert found.resolved_text(speakers=True) == f"Bo: Hi.\nAna: {resolved}"


def test_a_given_speaker_is_named_though_the_text_does_not():
    found = result("[1 I] have [1 my] hat.")
    found.document.speakers = ["Ana"] * 5
    assert found.resolved_text(speakers=True) == "Ana has Ana's hat."


def test_applying_the_edits_gives_the_resolved_text():
    found = result("[1 Ana]: [1 I] run [2 Acme]. [2 The firm] and [2 its] staff know [1 I] do.")
    text = found.text
    for edit in reversed(found.edits(descriptions=True, speakers=True)):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert text == found.resolved_text(descriptions=True, speakers=True)
    assert text.endswith("Acme and Acme's staff know Ana does.")


def test_an_unsure_link_is_not_acted_on():
    document = result("[1 Ada] ran. [1 She] fell. [1 She] rose.").document
    found = Result(document, {(0, 0): 0.1, (3, 3): 0.9, (6, 6): 0.6}, "en", False, None, 0.95)
    assert found.resolved_text() == "Ada ran. Ada fell. She rose."
    assert found.resolved_text(min_confidence=0) == "Ada ran. Ada fell. Ada rose."
    with pytest.raises(CorefError, match="from 0 to 1"):
        found.edits(min_confidence=95)


def test_by_default_a_short_text_and_a_description_need_less_than_a_long_texts_pronoun():
    def resolved(rest, **options):
        document = result(f"[1 Acme] grew. [1 The firm] paid [1 its] debts.{rest}").document
        found = Result(document, {(3, 4): 0.97}, "en", False, None, 0.999)
        return found.resolved_text(descriptions=True, **options).removesuffix(rest)

    assert resolved("") == "Acme grew. Acme paid Acme's debts."
    assert resolved(" It rained." * 100) == "Acme grew. Acme paid its debts."
    assert resolved("", min_confidence=0.999) == "Acme grew. The firm paid its debts."


@pytest.mark.parametrize(
    "mentions, links, resolved",
    [
        ("Ada, She, She", [1, 0.6, 1], "Ada, She, She"),
        ("Ada, She, She", [1, 0.9, 0.8], "Ada, Ada, She"),
        ("Ada, Ada, She", [1, 0.1, 0.9], "Ada, Ada, Ada"),
        ("Ada Rey, Ada, She", [1, 0.1, 1], "Ada Rey, Ada, She"),
        ("She, Ada, She", [1, 0.6, 0.9], "She, Ada, Ada"),
        ("She, Ada, She", [0.1, 0.9, 0.9], "Ada, Ada, Ada"),
    ],
)
def test_a_replacement_depends_on_each_link_to_the_name(mentions, links, resolved):
    document = result(
        "[1 {}] ran. [1 {}] fell. [1 {}] rose.".format(*mentions.split(", "))
    ).document
    found = Result(document, dict(zip(document.clusters[0], links)), "en", False, None, 0.95)
    assert found.resolved_text() == "{} ran. {} fell. {} rose.".format(*resolved.split(", "))


@pytest.mark.parametrize("type, resolved", [("event", "it"), ("substance", "water")])
def test_one_bare_word_is_no_name_for_an_event(type, resolved):
    document = result("Please [1 water] now, or forget [1 it].").document
    document.entity_types = [(1, 1, type)]
    found = Result(document, {}, "en", False, None, 0.8)
    assert found.resolved_text() == f"Please water now, or forget {resolved}."


def test_each_chunk_names_its_entities_once():
    found = result(
        "[1 Ada] runs [2 Acme]. [1 She] likes [2 it].|"
        " [1 She] sold [2 the firm], and [1 she] left [2 it]."
    )
    cut = found.text.index("|")
    assert found.resolved_chunks([(0, cut), (cut + 2, len(found.text))]) == [
        "Ada runs Acme. She likes it.",
        "Ada sold Acme, and she left it.",
    ]
