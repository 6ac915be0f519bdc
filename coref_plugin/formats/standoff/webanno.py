"""WebAnno TSV 3, as INCEpTION and WebAnno export it: chain layers, or spans and relations."""

import re
from collections.abc import Hashable, Iterator

from coref_plugin.document import CharSpan, Document
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.links import Links
from coref_plugin.formats.standoff.webanno_rows import Layer, Table, Unit, unescape
from coref_plugin.text.offsets import document_over

PATTERNS = ("*.tsv",)
BUILT_IN = "de.tudarmstadt.ukp."
STACKED = re.compile(r"(?:\\.|[^|])+")
CHAIN_LINK = re.compile(r"(?<!\\)->(\d+)-(\d+)\Z")
SPAN_ID = re.compile(r"(?<!\\)\[(\d+)\]\Z")
GOVERNOR = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")


def parse(source: Source) -> Iterator[Document]:
    table = Table(source)
    table.read()
    links = Links(source)
    chains = [layer for layer in table.layers if layer.kind == "CH"]
    for layer in chains:
        _chains(layer, table.units, links)
    bases = set()
    for layer in table.layers:
        if layer.kind == "RL" and not layer.name.startswith(BUILT_IN):
            bases |= _relations(layer, table.units, links)
    for layer in table.layers:
        if layer.kind != "SP" or (layer.name.startswith(BUILT_IN) and layer.name not in bases):
            continue
        # An export leaves out unused layers, so a text of singletons has its span layer alone.
        if layer.name in bases or not (chains or bases):
            _spans(layer, table.units, links)
        else:
            source.changes["span layers ignored that no coreference relation uses"] += 1
    clusters = [[span for span in cluster if span[0] < span[1]] for cluster in links.clusters()]
    empty = {span for span in links.mentions.values() if span[0] >= span[1]}
    source.changes["zero mentions dropped"] += len(empty)
    text = "".join(table.pieces)
    yield document_over(text, table.sentences, clusters, source.name, source.changes)


def _values(cell: str) -> list[str]:
    return [] if cell.strip() == "_" else STACKED.findall(cell.strip())


def _extended(links: Links, key: Hashable, unit: Unit) -> CharSpan:
    """A mention of several tokens is repeated in the row of each."""
    start, end = links.mentions.get(key, unit.span)
    return min(start, unit.span[0]), max(end, unit.span[1])


def _chains(layer: Layer, units: list[Unit], links: Links) -> None:
    chains: dict[str, list[Hashable]] = {}
    for unit in units:
        # Versions differ in which of the layer's two columns holds `type->chain-link`.
        values = [value for cell in unit.cells[layer.columns] for value in _values(cell)]
        found = [link for value in values if (link := CHAIN_LINK.search(value))]
        if values and not found:
            raise links.source.error(unit.line, "expected a chain's link, such as *->1-2")
        for link in found:
            key = layer.name, link[1], link[2]
            links.mention(key, _extended(links, key, unit))
            chains.setdefault(link[1], []).append(key)
    for keys in chains.values():
        links.join(keys, 1)


def _key(layer: str, unit: str, number: str | None) -> str:
    """A span has a number only where its first token would be ambiguous."""
    return f"{layer}[{number}]" if number not in (None, "0") else f"{layer} at {unit}"


def _spans(layer: Layer, units: list[Unit], links: Links) -> None:
    for unit in units:
        for value in _values(unit.cells[layer.columns][0]):
            number = SPAN_ID.search(value)
            key = _key(layer.name, unit.id, number[1] if number else None)
            labels = [] if key in links.mentions else [unescape(SPAN_ID.sub("", value))]
            links.mention(key, _extended(links, key, unit), labels)


def _relations(layer: Layer, units: list[Unit], links: Links) -> set[str]:
    """Returns the name of the span layer underneath, if any relation is coreference."""
    base = layer.features[-1].removeprefix("BT_")
    short = layer.name.rpartition(".")[2]
    used = set()
    for unit in units:
        *features, governors = map(_values, unit.cells[layer.columns])
        for position, value in enumerate(governors):
            governor = GOVERNOR.fullmatch(value)
            if not governor:
                raise links.source.error(
                    unit.line, f"expected a token such as 1-2, not {value[:40]!r}"
                )
            labels = [
                SPAN_ID.sub("", label)
                for stack in features
                for label in stack[position : position + 1]
            ]
            # "Relation" is INCEpTION's own name for a layer that means nothing in particular.
            names = [] if short == "Relation" and not links.source.relations else [short]
            names += [unescape(label) for label in labels if label != "*"]
            keys = [_key(base, governor[1], governor[2]), _key(base, unit.id, governor[3])]
            links.relation(keys, names, unit.line)
            if links.is_identity(*names):
                used.add(base)
    return used
