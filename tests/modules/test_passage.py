"""The batched linker against the algorithm as the paper states it, a span and a pair at a time."""

from dataclasses import replace
from functools import reduce
from operator import add

import pytest
import tiny
import torch

from coref_plugin.models.stream import Options
from coref_plugin.modules import string_match
from coref_plugin.modules.cursor import Cursor, windows
from coref_plugin.modules.gates import FeedForwardGate
from coref_plugin.modules.memory import Eviction, Memory
from coref_plugin.modules.mentions import Entities, Place


def all_mentions(model, document):
    cursor = Cursor()
    found = [
        model.describe(window, *model.encode([window.segment], False), cursor, window.gold)
        for window in windows(document, model.encoder.segmenter)
    ]
    return reduce(add, found)


def joined(gate, entity, mention):
    x = mention.vector
    if isinstance(gate, FeedForwardGate):
        weight = torch.ones(1)
        alpha = gate.alpha(torch.cat([x, entity.vector], 1)) if entity.size else 1
    else:
        weight = (4 * (gate.log_weight(x)[0] / 4).tanh()).exp()
        alpha = weight / (weight + entity.weight)
    return Entities(
        alpha * x + (1 - alpha) * entity.vector,
        entity.weight + weight,
        entity.size + 1,
        x,
        mention.place,
        mention.keys,
        entity.sketch + string_match.sketch(mention.keys),
    )


def loop(model, mentions):
    """The entity that each mention joins, named by its first mention, and each score on the way."""
    entities, joins, scores = {}, [], {}
    for step in range(len(mentions)):
        mention = mentions[step : step + 1]
        best, best_score = step, 0
        for name, entity in entities.items():
            score = model.linker(mention, entity, torch.tensor([[0, 0]])).item()
            scores[step, name] = score
            if score > best_score:
                best, best_score = name, score
        entity = entities.get(best) or Memory.empty(mention).entities.blank(1)
        entities[best] = joined(model.gate, entity, mention)
        joins.append(best)
    return joins, scores


@pytest.mark.parametrize("preset", ["fast", "paper"])
@torch.no_grad()
def test_batches_equal_a_plain_loop(preset, monkeypatch):
    monkeypatch.setattr("coref_plugin.modules.linker._CACHED_ACTIVATIONS", 2**12)
    keys = {"eviction": {}, "name_bonus": 0, "encoder": {"segment_length": 40}}
    model = tiny.model(preset, **keys).eval()
    document = tiny.story(14)
    mentions = all_mentions(model, document)
    # Shift the random linker until some mentions link and some do not.
    alone = model.passage(mentions, None).scores(torch.arange(len(mentions)))
    model.linker.output[-1].bias -= alone[alone.isfinite()].quantile(0.7)
    joins, scores = loop(model, mentions)
    assert 3 < len(set(joins)) < len(joins) - 10

    passage = model.passage(mentions, None)
    decided, table = passage.decide()
    assert decided.tolist() == joins
    for batched in (table, passage.scores(decided)):
        found = {tuple(c): batched[tuple(c)].item() for c in batched.isfinite().nonzero().tolist()}
        assert found == pytest.approx(scores, abs=1e-4)

    # The same again when the memory is carried from segment to segment.
    assert len(list(model.encoder.segmenter(document.sentences))) > 2
    (result,) = model.resolve([document], Options(given_mentions=True))
    expected = [
        [span for span, join in zip(document.mentions, joins) if join == name]
        for name in sorted(set(joins))
    ]
    assert result.document.clusters == expected


def memory_of(sizes, last_subwords):
    blank = Memory.empty(all_mentions(tiny.model(), tiny.story(1)))
    entities = replace(blank.entities.blank(len(sizes)), size=torch.tensor(sizes))
    Place.columns(entities.last_place).subword.copy_(torch.tensor(last_subwords))
    return replace(blank, entities=entities, ids=torch.arange(len(sizes)))


def test_idle_entities_go_as_in_the_paper():
    memory = memory_of(sizes=[1, 1, 2, 2], last_subwords=[1399, 1400, 799, 800])
    assert Eviction(singleton_idle=600, entity_idle=1200)(memory, 2000).ids.tolist() == [1, 3]


def test_a_main_character_outlasts_newer_singletons():
    memory = memory_of(sizes=[200, 1, 1], last_subwords=[0, 9000, 9990])
    assert Eviction(max_entities=2)(memory, 10_000).ids.tolist() == [0, 2]


@torch.no_grad()
def test_a_mention_stays_out_of_the_entity_of_one_that_it_is_apart_from():
    model = tiny.model("fast").eval()
    passage = model.passage(all_mentions(model, tiny.story(3))[:4], None, threshold=-20)
    favour = torch.tensor([9.0, 0, 0, 0])
    joins, before = passage.decide(favour)
    assert joins.tolist() == [0, 0, 0, 0]
    passage.apart = [(2, 1)]
    joins, after = passage.decide(favour)
    assert joins.tolist() == [0, 0, 2, 0]
    assert after[2, 0] == pytest.approx(before[2, 0])  # so a confidence is still the linker's


def later_passage(model, threshold):
    """Twelve mentions, with twelve entities in memory."""
    mentions = all_mentions(model, tiny.story(8))
    memory = model.passage(mentions[:12], None).memory_after(torch.arange(12))
    return model.passage(mentions[12:], memory, threshold)


@pytest.mark.parametrize("preset", ["fast", "paper"])
@torch.no_grad()
def test_a_shortlist_has_the_best_candidates_if_the_estimates_are_right(preset):
    model = tiny.model(preset).eval()
    linker = model.linker
    linker.feature_term.weight.zero_()
    linker.mention_term.bias += 30  # every ReLU is then linear
    passage = later_passage(model, threshold=1000)
    _, whole = passage.decide()
    passage.shortlist = 3
    _, short = passage.decide()
    for slots in slice(12), slice(12, None):
        assert short[:, slots].isfinite().sum(1).max() == 3
        torch.testing.assert_close(short[:, slots].topk(3).values, whole[:, slots].topk(3).values)


@torch.no_grad()
def test_a_favoured_entity_and_one_that_has_grown_are_always_scored():
    passage = later_passage(tiny.model().eval(), threshold=50)
    favour = torch.zeros(12, 24)
    favour[range(12), [*range(6), *range(6)]] = 100
    expected, whole = passage.decide(favour)
    passage.shortlist = 1
    joins, short = passage.decide(favour)
    assert joins.tolist() == expected.tolist() == [*range(6), *range(6)]
    torch.testing.assert_close(short[6:, :6], whole[6:, :6])
    assert short[:, 6:12].isinf().all()
