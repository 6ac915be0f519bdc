import pytest
from marked import parse

from coref_plugin.encoders.segmenter import Segment
from coref_plugin.modules.cursor import Window
from coref_plugin.modules.narrative.contrasts import contrasts
from coref_plugin.text.tokenise import tokenise


def apart(marked, speakers=None):
    text, clusters = parse(marked)
    document = tokenise(text, char_clusters=clusters)
    segment = Segment(words=document.words, sentence_lengths=list(map(len, document.sentences)))
    spans = document.mentions
    texts = [" ".join(document.words[first : last + 1]) for first, last in spans]
    pairs = contrasts(Window(segment, speakers, []), spans)
    assert all(later > earlier for later, earlier in pairs)
    return [f"{texts[earlier]} / {texts[later]}" for later, earlier in pairs]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[1 Tom] hates [1 him].", "Tom / him"),
        ("[1 Ada] didn't really see [1 her] at noon.", "Ada / her"),
        ("It broke, and [1 the firm] has sold [1 it].", "the firm / it"),
        ("[1 [2 Ada's] sons] love [1 them].", "Ada 's sons / them"),
        ("[1 The friend of [2 Tom]] saw [2 him].", "The friend of Tom / him"),
        ("[1 We] won. [1 They] lost.", "We / They"),
        ("[1 He] loves [1 her] dog.", "He / her"),
        ("[1 Mr. Rey] came. [1 She] sat.", "Mr. Rey / She"),
        ("[1 Mr. Rey] came. Sit, [1 Alice].", "Mr. Rey / Alice"),
        ("[1 Mr. Rey] came. [1 Mr. Holm] sat.", "Mr. Rey / Mr. Holm"),
        ("[1 Ivo Rey Jr.] met [1 Rey Sr.] there.", "Ivo Rey Jr. / Rey Sr."),
        ("[1 My car] is red. [1 His car] is not.", "My car / His car"),
        ("[1 A red car] hit [2 a blue car]. [2 The red car] spun.", "a blue car / The red car"),
    ],
)
def test_these_are_two(marked, expected):
    assert apart(marked) == [expected]


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ada] sold [1 her] bike.",
        "[1 Tom] looked behind [1 him].",
        "[1 The firm] said [1 it] would pay.",
        "[1 The firm] says [1 it] pays.",
        "[1 The firm] says [1 it]'s done.",
        "The friend of [1 Tom] saw [1 him].",
        "[1 Tom's] wife saw [1 him].",
        "Ada asked [1 Tom]. Call [1 him].",
        "That is [1 Tom], and it is [1 him].",
        "If [1 he] or [1 she] calls, take [1 his] or [1 her] name.",
        "[1 Miss Martin] came. [1 Martin] sat.",
        "[1 Miss Taylor] became [1 Mrs. Weston].",
        "[1 Dr. Rey] came. [1 She] sat.",
        "[1 He] said [1 I] will do it.",
        '"[1 We] won," [1 they] said.',
        "[1 A red car] came. [1 The old car] spun.",
    ],
)
def test_these_may_be_one(marked):
    assert apart(marked) == []


def test_one_speakers_we_may_be_anothers_they():
    assert apart("[1 We] won. [1 They] did.", speakers=["Ada"] * 3 + ["Bo"] * 3) == []
