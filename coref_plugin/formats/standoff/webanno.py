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
# Layers that have a span for every token. Only the tokens that a relation joins are mentions.
TOKEN_LAYERS = re.compile(r"de\.tudarmstadt\.ukp\..*\.(Token|POS|Lemma|MorphologicalFeatures)")
STACKED = re.compile(r"(?:\\.|[^|])+")
CHAIN_LINK = re.compile(r"(?<!\\)->(\d+)-(\d+)\Z")
SPAN_ID = re.compile(r"(?<!\\)\[(\d+)\]\Z")
GOVERNOR = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")
ROLE = re.compile(r"ROLE_[^:]*:([^_]+)")
SLOT_TARGET = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)\])?")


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
        if layer.kind == "SP" and not layer.name.startswith(BUILT_IN):
            bases |= _slots(layer, table.units, links)
    for layer in table.layers:
        if layer.kind != "SP" or TOKEN_LAYERS.fullmatch(layer.name):
            continue
        if layer.name.startswith(BUILT_IN) and layer.name not in bases:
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
        for position, key in enumerate(_keys(layer, unit)):
            labels = []
            for feature, cell in zip(layer.features, unit.cells[layer.columns]):
                if key not in links.mentions and (label := _label(_values(cell), position)):
                    if not links.attribute(key, feature, label) and feature == layer.features[0]:
                        labels.append(label)
            links.mention(key, _extended(links, key, unit), labels)


def _keys(layer: Layer, unit: Unit) -> list[str]:
    """Of the layer's spans that cover a token, in the order in which its cells stack them."""
    numbers = map(SPAN_ID.search, _values(unit.cells[layer.columns][0]))
    return [_key(layer.name, unit.id, number[1] if number else None) for number in numbers]


def _label(stack: list[str], position: int) -> str:
    label = SPAN_ID.sub("", stack[position]) if position < len(stack) else "*"
    return "" if label == "*" else unescape(label)


def _slots(layer: Layer, units: list[Unit], links: Links) -> set[str]:
    """Link features: a span points to others. Returns the names of the layers that they link."""
    used = set()
    for column, feature in enumerate(layer.features[:-1]):
        if not (role := ROLE.match(feature)):
            continue
        target_layer = layer.features[column + 1]
        pairs: dict[tuple[str, str], int] = {}  # A span of several tokens repeats its links.
        for unit in units:
            for key, targets in zip(
                _keys(layer, unit), _values(unit.cells[layer.columns][column + 1])
            ):
                for found in filter(None, map(SLOT_TARGET.fullmatch, targets.split(";"))):
                    pairs.setdefault((key, _key(target_layer, found[1], found[2])), unit.line)
        for keys, line in pairs.items():
            links.relation(keys, [role[1]], line)
        if pairs and links.is_identity(role[1]):
            used |= {layer.name, target_layer}
    return used


def _relations(layer: Layer, units: list[Unit], links: Links) -> set[str]:
    """Returns the name of the span layer underneath, if any relation is coreference."""
    base = layer.features[-1].removeprefix("BT_")
    short = layer.name.rpartition(".")[2]
    tokens = {unit.id: unit.span for unit in units} if TOKEN_LAYERS.fullmatch(base) else {}
    used = set()
    for unit in units:
        *features, governors = map(_values, unit.cells[layer.columns])
        for position, value in enumerate(governors):
            governor = GOVERNOR.fullmatch(value)
            if not governor:
                raise links.source.error(
                    unit.line, f"expected a token such as 1-2, not {value[:40]!r}"
                )
            # "Relation" is INCEpTION's own name for a layer that means nothing in particular.
            names = [] if short == "Relation" and not links.source.relations else [short]
            names += filter(None, (_label(stack, position) for stack in features))
            keys = [_key(base, governor[1], governor[2]), _key(base, unit.id, governor[3])]
            links.relation(keys, names, unit.line)
            if links.is_identity(*names):
                used.add(base)
                for key, token in zip(keys, (governor[1], unit.id)):
                    if token in tokens:
                        links.mention(key, tokens[token])
    return used
