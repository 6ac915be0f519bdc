import tiny
import torch

from coref_plugin import Result, formats
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.document import Document
from coref_plugin.models.stream import Options
from coref_plugin.modules.supervision import Annotation, mention_types

STORY = Document(
    "d",
    [["Mira", "saw", "Oslo"], ["She", "liked", "it"]],
    [[(0, 0), (3, 3)], [(2, 2), (5, 5)]],
    entity_types=[(0, 0, "person"), (5, 5, "place")],
)


def test_types_are_learned_and_predicted():
    model = tiny.model(entity_types={"names": ["place", "event", "person"]})
    optimiser = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 1e-2)
    for _ in range(30):
        optimiser.zero_grad()
        model([STORY])["loss"].backward()
        optimiser.step()
    (found,) = model.resolve([STORY], Options(given_mentions=True))
    result = Result(found.document, found.confidences, "en", False)
    assert [(c.name, c.type) for c in result.clusters] == [("Mira", "person"), ("Oslo", "place")]


def test_a_model_without_types_does_not_pass_on_the_inputs():
    (found,) = tiny.model().resolve([STORY], Options(given_mentions=True))
    assert set(found.document.cluster_types) == {None}


def test_an_excerpt_keeps_the_types():
    example = Example(STORY, [Annotation(STORY.clusters, types=mention_types(STORY))])
    assert example.excerpt(1, 2).annotations[0].types == {(0, 0): "person", (2, 2): "place"}


def test_types_survive_jsonl_and_conllu(tmp_path):
    for name in "a.jsonl", "a.conllu":
        formats.write([STORY], tmp_path / name)
        assert next(formats.read(tmp_path / name)).cluster_types == ["person", "place"]
