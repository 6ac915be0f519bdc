import numpy

from coref_plugin.document import Document
from coref_plugin.modules.findings import Findings

PERSON, PLACE = numpy.eye(2)


def read(findings, *mentions):
    for word, entity, types in mentions:
        findings.add((word, word), entity, 1.0, True, types)
    findings.end_part(10)


def test_a_later_merge_changes_the_type_and_leaves_earlier_findings_as_they_were():
    findings = Findings(["person", "place"])
    read(findings, (0, 0, PERSON), (1, 0, PERSON), (2, 2, PLACE), (3, 2, PLACE), (4, 2, PLACE))
    before = findings.so_far()
    findings.merge(2, 0)
    read(findings)
    early, late = (each.of(Document("", [])) for each in (before, findings.so_far()))
    assert (list(map(len, early.clusters)), early.cluster_types) == ([2, 3], ["person", "place"])
    assert (late.clusters, late.cluster_types) == ([[(at, at) for at in range(5)]], ["place"])


def test_a_singleton_is_shown_once_a_later_part_links_to_it():
    findings = Findings(None)
    read(findings, (0, 0, None))
    assert findings.so_far().shown == []
    read(findings, (10, 0, None))
    assert findings.so_far().of(Document("", [])).clusters == [[(0, 0), (10, 10)]]
