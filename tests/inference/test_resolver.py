import gc
import itertools
import subprocess
import sys

import pytest
import torch

import coref_plugin
from coref_plugin import CorefError, Document, Result

STORY = "Mira sold her bike. Ivo bought it. He rode to the mill."
WORDS = STORY.replace(".", " .").split()


@pytest.fixture(scope="module")
def resolver(fixture_archive):
    return coref_plugin.load(fixture_archive)


def strings(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


def test_importing_the_api_is_light():
    heavy = "{'torch', 'allennlp', 'spacy', 'jinja2'}"
    code = f"import sys; from coref_plugin import *; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_text_gives_clusters_with_offsets(resolver):
    result = resolver(f" \n{STORY}")
    assert strings(result) == [["Mira", "her"], ["her bike", "it"], ["Ivo", "He"]]
    her = result.clusters[0].mentions[1]
    assert (her.start, her.end, her.first, her.last) == (12, 15, 2, 2)
    assert 0.5 < her.confidence <= 1
    assert result.resolved_text() == (
        " \nMira sold Mira's bike. Ivo bought Mira's bike. Ivo rode to the mill."
    )


def test_the_representative_is_a_name_if_there_is_one():
    words = "She , the cook , is Ada Rey ; it is it".split()
    clusters = [[(0, 0), (2, 3), (6, 7)], [(9, 9), (11, 11)]]
    confidences = dict.fromkeys(sum(clusters, []), 1.0)
    result = Result(Document("", [words], clusters), confidences, "en", False)
    assert [cluster.representative.first for cluster in result.clusters] == [6, 9]


@pytest.mark.parametrize(
    "value",
    [WORDS, tuple(WORDS), [WORDS[:5], WORDS[5:9], WORDS[9:]], {"document": STORY}],
    ids=["words", "tuple", "sentences", "json"],
)
def test_each_kind_of_input_gives_the_same_clusters(resolver, value):
    result = resolver(value)
    assert result.document.sentences == [WORDS[:5], WORDS[5:9], WORDS[9:]]
    assert result.document.clusters == resolver(STORY).document.clusters


@pytest.mark.parametrize("value", ["", [], [[]]])
def test_empty_input_has_no_clusters(resolver, value):
    assert resolver(value).clusters == []


def test_pipe_is_lazy_and_in_order(resolver):
    inputs = [STORY, "", WORDS, "Ivo sold his boat."]
    results = list(itertools.islice(resolver.pipe(itertools.cycle(inputs)), 4))
    assert [result.document.id for result in results] == ["0", "1", "2", "3"]
    assert list(map(strings, results)) == [strings(resolver(value)) for value in inputs]


def test_pipe_gives_the_results_before_a_bad_document(resolver):
    results = resolver.pipe([STORY, STORY, None, STORY])
    assert [result.document.id for result in itertools.islice(results, 2)] == ["0", "1"]
    with pytest.raises(CorefError, match="document 2"):
        next(results)


def test_own_mentions_keep_the_speakers_although_they_split_a_word(resolver):
    line = {"text": "Mira/Ivo ran", "sentences": [["Mira/Ivo"], ["ran"]], "speakers": ["A", "B"]}
    assert resolver(line, mentions=[(5, 8)]).document.speakers == list("AAB")


def test_edits_applied_give_the_resolved_text(resolver):
    result = resolver(STORY)
    assert result.edits()[0] == coref_plugin.Edit(10, 13, "Mira's")
    text = result.text
    for edit in reversed(result.edits()):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert text == result.resolved_text() != STORY


def test_the_limit_on_words_holds_for_any_input(resolver, monkeypatch):
    monkeypatch.setattr("coref_plugin.limits.WORDS", 5)
    with pytest.raises(CorefError, match="over the limit"):
        resolver(Document("", [WORDS]))


def test_nothing_is_kept_of_finished_documents(resolver):
    def held():
        gc.collect()
        return sum(type(each) in (Document, torch.Tensor) for each in gc.get_objects())

    before = held()
    assert sum(1 for _ in resolver.pipe(f"Mira{n} sold her bike." for n in range(50))) == 50
    assert held() <= before


def test_singletons_are_kept_on_request(resolver):
    assert ["the mill"] in strings(resolver(STORY, singletons=True))


def test_the_threshold_trades_recall_for_precision(resolver):
    counts = [len(resolver(STORY, singletons=True, threshold=t).clusters) for t in (-99, 0, 99)]
    assert counts == [1, 4, 7]


def test_own_mentions_are_the_only_ones(resolver):
    result = resolver("Mira/Ivo sold her bike.", mentions=[(0, 4), (13, 17)], singletons=True)
    assert sum(strings(result), []) == ["Mira", "her"]
    (result,) = resolver.pipe([WORDS], mentions=[[(1, 1), (0, 0), (1, 1)]], singletons=True)
    assert result.document.mentions == [(0, 0), (1, 1)]
    assert resolver(STORY, mentions=[], singletons=True).clusters == []


def test_other_languages_are_tokenised_but_not_rewritten(resolver):
    chinese = resolver("她笑了。他走了。", language="zh")
    assert chinese.document.sentences == [list("她笑了。"), list("他走了。")]
    assert resolver("هل جاءت؟ نعم.", language="ar").words == ["هل", "جاءت", "؟", "نعم", "."]
    with pytest.raises(CorefError, match="English only"):
        chinese.resolved_text()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r([STORY, STORY]), "For many texts, use pipe"),
        (lambda r: r(STORY.encode()), "not bytes"),
        (lambda r: r.pipe(STORY), "takes many documents"),
        (lambda r: list(r.pipe([STORY, None])), "document 1: expected a text"),
        (lambda r: list(r.pipe([STORY, STORY], mentions=[[]])), "one item for each document"),
        (lambda r: r(WORDS, mentions=[(0, 15)]), "among 15 words"),
        (lambda r: r(STORY, threshold=float("nan")), "finite"),
        (lambda r: r.stream().feed(STORY, mentions=[]), "go together"),
    ],
)
def test_misuse_is_explained(resolver, call, message):
    with pytest.raises(CorefError, match=message):
        call(resolver)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runtime": "fast"}, "choose auto, torch, int8"),
        ({"device": "gpu"}, "choose cpu, cuda"),
        ({"device": "cuda:99"}, "torch finds"),
        ({"device": "cuda", "runtime": "int8"}, "CPU only"),
    ],
)
def test_bad_settings_are_refused(fixture_archive, options, message):
    with pytest.raises(CorefError, match=message):
        coref_plugin.load(fixture_archive, **options)


def test_the_int8_runtime_finds_the_same_clusters(fixture_archive, resolver):
    fast = coref_plugin.load(fixture_archive, runtime="int8")
    assert fast._model.encoder.runtime is not None
    assert strings(fast(STORY)) == strings(resolver(STORY))


def test_a_stream_links_across_parts_and_reads_each_once(resolver):
    parts = ["Mira sold her bike. ", "", "Ivo bought it."]
    read = []
    stream = resolver.stream(given_mentions=True, threshold=-99)
    assert stream.result().clusters == []
    with resolver._model.encoder.register_forward_pre_hook(
        lambda _, args: read.extend(word for segment in args[0] for word in segment.words)
    ):
        stream.feed(parts[0], mentions=[(10, 18)], speaker="Ana")
        earlier = stream.result()
        stream.feed(parts[1], mentions=[])
        stream.feed(parts[2], mentions=[(11, 13)])
        result = stream.result()
    assert read == result.words == WORDS[:9]
    assert (result.text, earlier.text) == ("".join(parts), parts[0])
    assert result.char_clusters == [[(10, 18), (31, 33)]]
    assert result.document.speakers == ["Ana"] * 5 + [""] * 4
    with pytest.raises(CorefError, match="either texts or words"):
        stream.feed(WORDS, mentions=[])


@pytest.mark.parametrize("part", [STORY + " ", WORDS], ids=["text", "words"])
def test_a_streams_results_build_each_mention_once_and_stay_as_they_were(resolver, part):
    stream, seen, unread = resolver.stream(singletons=True), [], []
    for _ in range(4):
        stream.feed(part)
        seen.append(stream.result())
        unread.append(stream.result())
        assert seen[-1].clusters[0].mentions[0] is seen[0].clusters[0].mentions[0]
    for early, late in zip(seen, unread):
        confidences = {(m.first, m.last): m.confidence for each in early.clusters for m in each}
        whole = Result(early.document, confidences, "en", True)
        assert (early.clusters, early.text) == (whole.clusters, whole.text)
        assert (late.clusters, late.text) == (whole.clusters, whole.text)


def test_a_streams_results_share_the_clusters_that_a_part_leaves_alone(resolver):
    stream = resolver.stream(given_mentions=True, singletons=True, threshold=99)
    stream.feed("Mira sold her bike. ", mentions=[(0, 4)])
    (mira,) = stream.result().clusters
    stream.feed("Ivo bought it.", mentions=[(0, 3)])
    first, second = stream.result().clusters
    assert first is mira and second.name == "Ivo"


def test_conventions_reach_each_way_of_calling(conventions_archive, resolver):
    several = coref_plugin.load(conventions_archive)
    assert (several.conventions, resolver.conventions) == (("all", "none"), ())
    stream = several.stream(conventions="all")
    stream.feed(STORY)
    (piped,) = several.pipe([STORY], conventions="all")
    assert strings(several(STORY, conventions="all")) == strings(piped) == strings(stream.result())
    assert piped.clusters and not several(STORY).clusters
    with pytest.raises(CorefError, match="no conventions '_hidden': choose all, none"):
        several.pipe([], conventions="_hidden")
    with pytest.raises(CorefError, match="knows one set"):
        resolver(STORY, conventions="gum")


def test_speakers_are_read_from_text_and_messages_unless_told_otherwise(resolver):
    turns = "Ana: I sold my bike.\nBo: Did you?\nAna: Yes.\n"
    messages = [{"name": "Ana", "content": "I sold my bike."}, {"role": "Bo", "content": "Why?"}]
    for value in turns, {"text": turns}, messages:
        assert set(resolver(value).document.speakers) == {"Ana", "Bo"}
        assert next(resolver.pipe([value], find_speakers=False)).document.speakers is None
    stream = resolver.stream()
    stream.feed(turns, speaker="Cy")
    stream.feed(turns)
    whole = stream.result().document
    assert whole.speakers[0] == "Cy"
    assert [whole.words[first] for first, _, _ in whole.speaker_labels] == ["Ana", "Bo", "Ana"]
