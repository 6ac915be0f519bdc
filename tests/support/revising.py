"""Runs the revision of stories on links that are marked in the text."""

from dataclasses import replace

import numpy
from marked import parse

from coref_plugin import Result
from coref_plugin.modules.findings import Findings
from coref_plugin.modules.narrative.revision import Revision
from coref_plugin.text.tokenise import tokenise


def revised(*parts, fixed=(), types=None, as_tokens=False):
    """`types` gives a type for each entity of a part, in order, and its last for all the rest."""
    findings, start = Findings(types and sorted(set(types))), 0
    revise = Revision(findings, fixed.__contains__)
    for marked in parts:
        text, clusters = parse(marked)
        document = tokenise(text, char_clusters=clusters, find_speakers=False)
        numbers = dict(zip(map(min, clusters), range(start, start + len(clusters))))
        entity_of = {
            span: numbers[min(chars)]
            for spans, chars in zip(document.clusters, document.char_clusters)
            for span in spans
        }
        for (first, last), entity in sorted(entity_of.items()):
            own = types and types[min(entity - start, len(types) - 1)]
            scores = types and numpy.array([float(own == each) for each in sorted(set(types))])
            findings.add((first + start, last + start), entity, 1.0, True, scores)
        revise(replace(document, text=None, offsets=None) if as_tokens else document)
        findings.end_part(len(document.words))
        start += len(document.words)
    whole = tokenise(" ".join(parse(part)[0] for part in parts), find_speakers=False)
    found = findings.so_far().of(whole)
    return Result(found, findings.confidences, "en", False, tagged=findings.tagged)


def strings(result):
    return [", ".join(mention.text for mention in cluster) for cluster in result.clusters]
