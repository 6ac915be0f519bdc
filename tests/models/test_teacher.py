from copy import deepcopy

import pretend_gpu
import pytest
import tiny
import torch

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.models.losses import passage_losses
from coref_plugin.models.teacher import Teacher
from coref_plugin.modules.supervision import Annotation
from coref_plugin.training import archives

TAUGHT = [Annotation([], taught=True)]
# Short segments and a small memory, so that a story has several passages and loses entities.
KEYS = {
    "encoder": {"segment_length": 32, "cache_gb": 0},
    "passage_segments": 1,
    "mention_threshold": None,
    "eviction": {"max_entities": 5},
    "entity_types": {"names": ["person", "place"]},
}


def loss(model, documents):
    return sum(passage_losses(model, [(each, TAUGHT) for each in documents]))


def largest_gradient(model, documents):
    loss(model, documents).backward()
    return max(p.grad.abs().max() for p in model.parameters() if p.grad is not None)


@pytest.mark.parametrize("documents", [[tiny.story(14)], [tiny.story(1, n) for n in range(3)]])
def test_a_copy_of_the_teacher_has_nothing_to_learn(documents):
    teacher = tiny.model(**KEYS).eval()
    copy, other = deepcopy(teacher), deepcopy(teacher)
    other.linker.output[-1].bias.data += 1
    copy.teacher = other.teacher = Teacher(teacher, weight=0)
    assert largest_gradient(copy, documents) < 1e-4 < 0.1 < largest_gradient(other, documents)
    assert all(parameter.grad is None for parameter in teacher.parameters())


def test_a_student_learns_the_teachers_clusters_from_text_alone(fixture_archive):
    teacher = archives.load(fixture_archive).model
    texts = [Document(each.id, each.sentences) for each in tiny.documents()[:2]]
    student = deepcopy(teacher)
    torch.manual_seed(0)
    for layer in student.linker.output[-1], student.detector.ends[-1]:
        layer.reset_parameters()

    def clusters(model):
        return [each.document.clusters for each in model.resolve(texts)]

    assert clusters(student) != clusters(teacher)
    student.teacher = Teacher(teacher, weight=1)
    optimizer = torch.optim.Adam([p for p in student.parameters() if p.requires_grad], 5e-3)
    for _ in range(150):
        optimizer.zero_grad()
        loss(student, texts).backward()
        optimizer.step()
    assert clusters(student) == clusters(teacher)


def test_it_keeps_to_the_device_of_the_weights(monkeypatch):
    monkeypatch.setattr(torch, "from_numpy", pretend_gpu.from_numpy)
    model = tiny.model(**KEYS)
    model.teacher = Teacher(tiny.model(**KEYS).eval(), weight=1)
    with pretend_gpu.PretendGpu():
        found = loss(model, [tiny.story(14), tiny.story(1), tiny.story(1, 1)])
        assert found.device == pretend_gpu.GPU


def test_a_taught_corpus_without_a_teacher_is_refused():
    with pytest.raises(CorefError, match="coref_imitation"):
        loss(tiny.model(), [tiny.story(1)])


def test_an_emphasised_word_counts_so_many_times():
    model = tiny.model(**KEYS).eval()
    teacher = deepcopy(model)
    torch.nn.init.normal_(teacher.context.projection.weight)

    def emphasised(weight, **emphasis):
        model.teacher = Teacher(teacher, weight, emphasis)
        return loss(model, [tiny.story(14)]).item()

    links, both = ([emphasised(weight, SHE=n) for n in (1, 2, 5)] for weight in (0, 100))
    vectors = [total - part for total, part in zip(both, links)]
    for once, twice, five_times in links, vectors:
        assert twice - once > 0.01
        assert five_times - once == pytest.approx(4 * (twice - once), rel=0.01)
    assert emphasised(100, absent=9) == both[0]
