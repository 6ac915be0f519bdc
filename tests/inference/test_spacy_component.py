import pickle
import shutil
from importlib.metadata import entry_points

import pytest
import spacy

from coref_plugin.inference.resolver import Resolver
from coref_plugin.inference.spacy_component import make_component

STORY = "Mira sold her bike.\n\n  Ivo bought it. He rode to the mill."
SPANS = {
    "coref_clusters_1": ["Mira", "her"],
    "coref_clusters_2": ["her bike", "it"],
    "coref_clusters_3": ["Ivo", "He"],
}


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("incremental_coref", config={"model": str(model), **config})
    return nlp


def spans(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


@pytest.fixture(scope="module")
def nlp(fixture_archive):
    return pipeline(fixture_archive)


def test_spacy_finds_it_through_an_entry_point():
    (entry,) = entry_points(group="spacy_factories", name="incremental_coref")
    assert entry.load() is make_component


def test_clusters_replace_older_ones_and_nothing_else(nlp):
    doc = nlp.make_doc(STORY)
    doc.spans.update({"coref_clusters_9": [doc[:1]], "mine": [doc[1:2]]})
    assert spans(nlp(doc)) == SPANS | {"mine": ["sold"]}
    assert not doc.has_annotation("SENT_START")


def test_pipe_batches_and_keeps_order(nlp, monkeypatch):
    calls, pipe = [], Resolver.pipe
    monkeypatch.setattr(Resolver, "pipe", lambda *a, **k: calls.append(1) or pipe(*a, **k))
    docs = nlp.pipe([STORY, "", " ", STORY, STORY], batch_size=3)
    assert list(map(spans, docs)) == [SPANS, {}, {}, SPANS, SPANS]
    assert len(calls) == 2


def test_a_saved_pipeline_outlives_its_archive(fixture_archive, tmp_path):
    archive = shutil.copy(fixture_archive, tmp_path / "mine.tar.gz")
    pipeline(archive, singletons=True).to_disk(tmp_path / "saved")
    archive.unlink()
    loaded = spacy.load(tmp_path / "saved")
    loaded.to_disk(tmp_path / "saved")
    assert spans(loaded(STORY)) == SPANS | {"coref_clusters_4": ["the mill"]}


def test_it_can_be_sent_to_a_worker_process(nlp):
    nlp(STORY)
    component = pickle.loads(pickle.dumps(nlp.get_pipe("incremental_coref")))
    assert spans(component(nlp.make_doc(STORY))) == SPANS


def test_a_group_has_its_entitys_names(fixture_archive):
    doc = pipeline(fixture_archive, cast={"Mira Rey": ["Mira"]})(STORY)
    again = spacy.tokens.Doc(doc.vocab).from_bytes(doc.to_bytes())
    attrs = {"name": "Mira Rey", "type": None, "aliases": ["Mira"], "pronouns": ["her"]}
    assert doc.spans["coref_clusters_1"].attrs == attrs
    assert again.spans["coref_clusters_1"].attrs["name"] == "Mira Rey"
