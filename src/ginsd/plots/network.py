"""The network around the likeliest sources, beside their names and scores."""

from pathlib import Path

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap

from ginsd.observation import Observation
from ginsd.plots import style
from ginsd.plots.labels import one_font_warning, ranked_names

MOST_NODES = 150  # more than this cannot be told apart on a page
MOST_RANKED = 10
_MOST_EDGES_PER_NODE = 3
_ORDER_COLOURS = ListedColormap(colormaps["Blues_r"](np.linspace(0, 0.7, 64)))


def plot_sources(
    seen: Observation,
    scores: np.ndarray,
    named: np.ndarray,
    order: np.ndarray,
    path: str | Path,
) -> None:
    """`order` ranks the nodes that could be sources, best first."""
    ranked = order[:MOST_RANKED]
    shown = surroundings(seen, ranked)
    with one_font_warning(), style.figure(path, width=8.4, height=5.4) as canvas:
        left, right = canvas.subplots(1, 2, width_ratios=[4, 1])
        _draw_network(left, seen, shown, ranked, named)
        title = f"Around the top {len(ranked)}: {len(shown)} of {seen.graph.n_nodes:,} nodes"
        title += ", and their main edges" * shown.graph["thinned"]
        left.set_title("The network" if len(shown) == seen.graph.n_nodes else title)
        _draw_ranking(right, seen.graph.name_of(ranked), scores[ranked], named[ranked])
        right.set_title(f"Sources named: {named[order].sum():,}", loc="right")
        canvas.legend(loc="outside lower center", ncols=7, fontsize=7, columnspacing=1)


def surroundings(seen: Observation, ranked: np.ndarray) -> nx.Graph:
    """Up to MOST_NODES nodes. Each ranked node takes turns to add one from around itself, nearest
    first and among those the earliest to hear, so that no hub fills the page."""
    graph = seen.graph.undirected
    priority = np.where(seen.heard, np.nan_to_num(seen.times, nan=1e300), np.inf)
    shown: nx.Graph = nx.Graph()
    shown.add_nodes_from(range(graph.n_nodes) if graph.n_nodes <= MOST_NODES else ranked.tolist())

    def offers(node: int) -> list[tuple[int, int]]:
        near = graph.neighbours(node)
        near = near[np.argsort(priority[near], kind="stable")[:MOST_NODES]]
        return [(node, other) for other in near.tolist()]

    queues = [offers(node) for node in ranked.tolist()]
    while any(queues):
        for queue in queues:
            queue[:] = [edge for edge in queue if edge[1] not in shown]
            if len(shown) >= MOST_NODES:
                queue.clear()
            if queue:
                shown.add_edge(*queue[0])
                queue += offers(queue.pop(0)[1])
    nodes = np.array(shown)
    others = [(a, b) for a in nodes.tolist() for b in np.intersect1d(graph.neighbours(a), nodes)]
    # With every edge of a dense graph, the picture is one grey ball.
    thinned = graph.n_nodes > MOST_NODES and len(others) > 2 * _MOST_EDGES_PER_NODE * len(nodes)
    shown.add_edges_from(edge for edge in others if not thinned or edge[0] in ranked)
    shown.graph["thinned"] = thinned
    return shown


def _layout(shown: nx.Graph) -> dict[int, np.ndarray]:
    hops = dict(nx.all_pairs_shortest_path_length(shown))
    apart = max(max(row.values()) for row in hops.values()) + 1  # for separate pieces
    lengths = {a: {b: hops[a].get(b, apart) for b in shown} for a in shown}
    start = nx.spring_layout(shown, seed=0)
    return dict(nx.kamada_kawai_layout(shown, dist=lengths, pos=start))


def _draw_network(
    axes: Axes, seen: Observation, shown: nx.Graph, ranked: np.ndarray, named: np.ndarray
) -> None:
    place = _layout(shown)
    lines = [(place[a], place[b]) for a, b in shown.edges]
    axes.add_collection(LineCollection(lines, colors=style.GREY, lw=0.5, alpha=0.55, zorder=1))
    nodes = np.array(shown)
    x, y = np.array([place[node] for node in nodes]).T
    timed = np.isfinite(seen.times[nodes])
    groups = {
        "heard, time unknown": (seen.heard[nodes] & ~timed, "D", 16, style.GREEN, style.GREEN),
        "unknown": (seen.incomplete[nodes], "s", 16, style.GREY, style.GREY),
        "not heard": (~seen.candidates[nodes], "o", 14, "white", style.GREY),
    }
    if timed.any():
        # By order, since one late hearer would squeeze all other times into one colour.
        moments, turn = np.unique(seen.times[nodes][timed], return_inverse=True)
        colours = _ORDER_COLOURS(turn / max(len(moments) - 1, 1))
        axes.scatter(x[timed], y[timed], 30, colours, label="heard", zorder=3, linewidths=0)
        scale = ScalarMappable(cmap=_ORDER_COLOURS)
        bar = axes.figure.colorbar(scale, ax=axes, location="left", shrink=0.35, pad=0, aspect=15)
        bar.set_ticks([0, 1], labels=["heard first", "heard last"])
    for label, (members, marker, size, face, rim) in groups.items():
        if members.any():
            axes.scatter(
                x[members],
                y[members],
                size,
                face,
                marker=marker,
                ec=rim,
                lw=0.7,
                zorder=2,
                label=label,
            )
    rings = named[nodes] & seen.candidates[nodes] & ~np.isin(nodes, ranked)
    if rings.any():
        rim = style.VERMILION
        axes.scatter(x[rings], y[rings], 70, "none", edgecolors=rim, label="further source")
    _number(axes, place, ranked, ~named[ranked], style.SAND, "black", "less likely")
    _number(axes, place, ranked, named[ranked], style.VERMILION, "white", "likely source")
    axes.set_axis_off()


def _number(
    axes: Axes,
    place: dict[int, np.ndarray],
    ranked: np.ndarray,
    chosen: np.ndarray,
    face: str,
    ink: str,
    label: str,
) -> None:
    """Mark the chosen ones of the ranked nodes with their ranks."""
    if chosen.any():
        x, y = np.array([place[node] for node in ranked[chosen]]).T
        axes.scatter(x, y, 150, face, edgecolors="white", zorder=5, label=label)
        for i, rank in enumerate(np.flatnonzero(chosen) + 1):
            axes.text(
                x[i], y[i], str(rank), c=ink, ha="center", va="center_baseline", size=7, zorder=6
            )


def _draw_ranking(axes: Axes, names: np.ndarray, scores: np.ndarray, named: np.ndarray) -> None:
    rows = np.arange(len(names))
    bars = axes.barh(rows, scores, 0.6, color=np.where(named, style.VERMILION, style.SAND))
    axes.bar_label(bars, [f"{score:.2f}" for score in scores], padding=2, size=7)
    axes.set_yticks(rows, ranked_names(names))
    axes.set(xlabel="Score", ylim=(MOST_RANKED - 0.5, -0.5))
    axes.grid(False)
