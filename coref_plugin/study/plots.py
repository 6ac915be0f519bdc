"""The figures of a study, as PNG. Each function gives None if the study has no data for it."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from coref_plugin.study.results import Point, Spread, grouped

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP"
_PANELS = {
    "Coreference": ("test", None),
    "Mention detection": ("test", "mentions"),
    "Coreference with gold mentions": ("test_gold_mentions", None),
}


class _Chart:
    """Panels that share one legend."""

    def __init__(self, titles: Sequence[str], x_label: str, same_scale: bool = False) -> None:
        from matplotlib.figure import Figure

        columns = min(len(titles), 3)
        rows = -(-len(titles) // columns)
        self._figure = Figure((max(4.0 * columns, 6.5), 0.6 + 3.2 * rows), layout="constrained")
        grid = self._figure.subplots(rows, columns, squeeze=False, sharey=same_scale).flatten()
        self._panels = dict(zip(titles, grid))
        self._legend: dict[str, Any] = {}
        self._ticks: dict[str, set[int]] = {title: set() for title in titles}
        for spare in grid[len(titles) :]:
            spare.remove()
        for title, axes in self._panels.items():
            axes.set_title(title, parse_math=False, fontsize=11)
            axes.set(xlabel=x_label, ylabel="test F1")
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)

    def line(
        self, panel: str, label: str, style: int, values: dict[int, Spread | None], dashed: bool
    ) -> None:
        shown = {x: spread for x, spread in sorted(values.items()) if spread}
        if shown:
            self._ticks[panel] |= shown.keys()
            self._legend[label] = self._panels[panel].errorbar(
                list(shown),
                [spread.mean for spread in shown.values()],
                [spread.deviation or 0 for spread in shown.values()],
                color=_COLOURS[style % len(_COLOURS)],
                marker=_MARKERS[style % len(_MARKERS)],
                markersize=5,
                markerfacecolor="white" if dashed else None,
                linestyle="--" if dashed else "-",
                elinewidth=1,
            )[0]

    def level(self, panel: str, label: str, style: int, height: float) -> None:
        colour = _COLOURS[style % len(_COLOURS)]
        self._legend[label] = self._panels[panel].axhline(height, color=colour, linestyle=":")

    def png(self, logarithmic: bool = True, names: dict[int, str] | None = None) -> bytes:
        for title, axes in self._panels.items():
            ticks = sorted(self._ticks[title])
            if logarithmic and any(ticks):
                axes.set_xscale("symlog", linthresh=min(filter(None, ticks)), linscale=0.3)
            axes.set_xticks(ticks, [(names or {}).get(tick, str(tick)) for tick in ticks])
            axes.minorticks_off()
            axes.autoscale()
        legend = self._figure.legend(
            list(self._legend.values()),
            [""] * len(self._legend),
            loc="outside lower center",
            ncols=min(len(self._legend), 1 + min(len(self._panels), 3)),
            frameon=False,
            handlelength=3,
        )
        for text, label in zip(legend.get_texts(), self._legend):
            text.set(text=label, parse_math=False)  # a name is plain text, even with $ or _
        image = BytesIO()
        self._figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
        return image.getvalue()


def _curves(points: list[Point]) -> dict[str, list[Point]]:
    """Each variant at its first setting of trainable layers. The others have their own figure."""
    curves = {}
    for variant, own in grouped(points, lambda point: point.variant).items():
        layers = next((point.layers for point in own if point.size != 0), None)
        curves[variant] = [point for point in own if point.size == 0 or point.layers == layers]
    return curves


def _by_size(curve: list[Point], split: str, metric: str | None = None) -> dict[int, Spread | None]:
    return {point.documents or 0: point.spread(split, metric) for point in curve}


def _from_scratch(point: Point) -> bool:
    return not point.records[0]["source"]


def learning_curves(points: list[Point]) -> bytes | None:
    def belongs(point: Point, score: tuple[str, str | None]) -> bool:
        return bool(point.spread(*score)) and not (point.given_mentions and score[0] == "test")

    panels = {t: s for t, s in _PANELS.items() if any(belongs(point, s) for point in points)}
    if not panels:
        return None
    chart = _Chart(list(panels), "training documents")
    for style, (variant, curve) in enumerate(_curves(points).items()):
        for title, score in panels.items():
            first, spread = curve[0], curve[0].spread(*score)
            if not (spread and belongs(first, score)):
                continue
            if first.documents is None:
                chart.level(title, variant, style, spread.mean)
            else:
                chart.line(title, variant, style, _by_size(curve, *score), _from_scratch(first))
    return chart.png()


def forgetting(points: list[Point]) -> bytes | None:
    if not any(point.spread("source_test") for point in points):
        return None
    title = "Source and target corpus after continued training"
    chart = _Chart([title], "training documents of the target corpus")
    for style, (variant, curve) in enumerate(_curves(points).items()):
        if curve[0].spread("source_test"):
            chart.line(title, f"{variant}: source", style, _by_size(curve, "source_test"), False)
            chart.line(title, f"{variant}: target", style, _by_size(curve, "test"), True)
    return chart.png()


def trainable_layers(points: list[Point]) -> bytes | None:
    set_out = [point for point in points if point.layers is not None]
    series = grouped(set_out, lambda point: (point.variant, point.documents or 0))
    series = {key: own for key, own in series.items() if len(own) > 1}
    if not series:
        return None
    variants = list(_curves(points))
    depths = sorted({point.layers or 0 for point in set_out}, key=lambda depth: (depth < 0, depth))
    titles = {size: f"{size} training documents" for size in sorted(size for _, size in series)}
    chart = _Chart(list(titles.values()), "trainable encoder layers", same_scale=True)
    for (variant, size), own in series.items():
        values = {depths.index(point.layers or 0): point.spread("test") for point in own}
        chart.line(titles[size], variant, variants.index(variant), values, _from_scratch(own[0]))
    names = {place: "all" if depth < 0 else str(depth) for place, depth in enumerate(depths)}
    return chart.png(logarithmic=False, names=names)


def dev_sizes(points: list[Point]) -> bytes | None:
    replayed = _curves([point for point in points if point.dev_sizes()])
    if not replayed:
        return None
    sizes = sorted({point.documents or 0 for curve in replayed.values() for point in curve})
    chart = _Chart(list(replayed), "dev documents", same_scale=True)
    for variant, curve in replayed.items():
        for point in curve:
            values = {size: row[0] for size, row in point.dev_sizes().items()}
            label, style = (
                f"{point.documents} training documents",
                sizes.index(point.documents or 0),
            )
            chart.line(variant, label, style, dict(values), False)
    return chart.png()
