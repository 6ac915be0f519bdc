import tiny
import torch

from coref_plugin.document import Document
from coref_plugin.modules.agreement import Agreement

PRONOUNS = [["he", "him"], ["she"], ["it"]]


def test_targets_are_the_shares_of_a_clusters_pronouns():
    words = "Ivo He him it Mira he man".split()
    clusters = [[(0, 0), (1, 1), (2, 2), (3, 3)], [(4, 4)], [(5, 6)]]
    targets = Agreement(4, PRONOUNS).targets(words, clusters)
    torch.testing.assert_close(targets, torch.tensor([[2 / 3, 0, 1 / 3], [0, 0, 0], [0, 0, 0]]))


def test_it_starts_with_no_effect_and_then_favours_like_with_like():
    agreement = Agreement(3, PRONOUNS)
    chances = agreement.chances(torch.eye(3))
    torch.testing.assert_close(agreement(chances, chances), torch.zeros(3, 3))
    agreement.classifier.weight.data = 20 * torch.eye(3)
    chances = agreement.chances(torch.eye(3))
    scores = agreement(chances, chances)
    assert (scores.diag() > 1).all() and -10 < scores[0, 1] < -9


def test_a_name_learns_the_pronoun_of_its_cluster():
    model = tiny.model(linker={"agreement": {"pronouns": PRONOUNS}})
    document = Document("d", [["Mira", "ran", "and", "she", "won"]], [[(0, 0), (3, 3)]])
    model([document])["loss"].backward()
    assert (model.linker.agreement.classifier.bias.grad < 0).tolist() == [False, True, False]
