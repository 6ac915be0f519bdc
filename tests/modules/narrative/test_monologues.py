"""The marks are the linker's choices, before the revision."""

import pytest
from revising import revised, strings


@pytest.mark.parametrize("as_tokens", [False, True])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[1 I] love [1 you]. Do [1 you] love [2 me]?", ["I, me", "you, you"]),
        ("Have [1 you] seen [1 my] keys? [1 I] trust [1 you].", ["you, you", "my, I"]),
        ("[1 Bo], can [1 you] help [1 me]? [2 I] paid.", ["Bo, you", "me, I"]),
        ("[1 I] asked [2 you]. [1 You] left.", ["you, You"]),
        ("Can [1 you] help?\n\n[1 I] lost [1 my] card.", ["I, my"]),
        ("[1 I] sing the song “[2 I] Need [2 My] Space” to [1 myself].", ["I, myself", "I, My"]),
        ("[1 Ann] said, [1 I] agree. [2 Bo] said, [2 I] do not.", ["Ann, I", "Bo, I"]),
        ("As [1 I] said, [2 I] agree.", ["I, I"]),
        ("Are [1 you] coming? Yes, [1 I] am.", ["you, I"]),
    ],
)
def test_one_voice_has_one_i_who_is_not_its_you(marked, expected, as_tokens):
    assert strings(revised(marked, as_tokens=as_tokens)) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Did [1 you] eat?", "[1 I] did."],
        ["- Thank [1 you].", "- [1 I] was glad to help."],
        ["Thank [1 you].", "", "> [1 I] have fixed it."],
    ],
)
def test_a_line_may_be_another_voice(lines, end):
    assert strings(revised(end.join(lines))) == ["you, I"]


def test_a_pit_is_not_the_speaker():
    marked = "[1 I] dig. [2 Mine] after mine shuts, and [1 I] mind [2 it]."
    assert strings(revised(marked, types=["person", "place"])) == ["I, I", "Mine, it"]


def test_a_quotation_is_one_voice_though_nobody_is_known_to_speak_it():
    assert strings(revised('"[1 I] love [1 you]. Do [1 you] love [1 me]?"')) == [
        "I, me",
        "you, you",
    ]
