"""The positional embedding: low eigenvectors of the infected subgraph's normalised Laplacian."""

import numpy as np
from numba import njit
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from ginsd.graph import Graph
from ginsd.observation import Observation

DENSE_BELOW = 150  # nodes; a direct solver is quicker there, and ARPACK needs more nodes than k
_DEFLATION = 2.01  # takes an eigenvalue of 1 to just below -1, the least of the others


class Positions:
    def __init__(self, eigenvectors: int) -> None:
        self.eigenvectors = eigenvectors

    def prepare(self, observation: Observation) -> np.ndarray:
        """X3. Only nodes seen not to have heard are cut from the subgraph; their rows are -1."""
        kept = observation.candidates
        positions = np.full((len(kept), self.eigenvectors), -1, np.float32)
        if self.eigenvectors:
            subgraph = observation.graph.undirected.subgraph(kept)
            positions[kept] = laplacian_eigenvectors(subgraph, self.eigenvectors)
        return positions


def laplacian_eigenvectors(graph: Graph, k: int) -> np.ndarray:
    """Unit eigenvectors of I - D^-1/2 A D^-1/2 for its k smallest non-trivial eigenvalues.

    Each vector's largest entry is positive. Columns that the graph is too small for are zero.
    """
    vectors = np.zeros((graph.n_nodes, k), np.float32)
    linked = graph.degrees > 0
    if not linked.any():
        return vectors
    graph = graph.subgraph(linked)
    n = graph.n_nodes
    # On a symmetric matrix strong components are the components, and SciPy finds them sooner.
    n_components, component = connected_components(graph.adjacency, connection="strong")
    k = min(k, n - n_components)
    scale = (graph.degrees**-0.5).astype(np.float32)
    # Each component's trivial vector is its nodes' root degrees, normalised.
    trivial = np.sqrt(graph.degrees / np.bincount(component, graph.degrees)[component])
    trivial = trivial.astype(np.float32)

    if n < max(DENSE_BELOW, 2 * k + 2):
        matrix = graph.adjacency.toarray() * np.outer(scale, scale)
        matrix -= _DEFLATION * np.outer(trivial, trivial) * (component[:, None] == component)
        # All of them: LAPACK's way to find only some can fail where eigenvalues coincide.
        found = eigh(matrix, driver="evd")[1][:, n - k :]
    else:
        parts = (graph.indptr, graph.indices.view(np.uint32), scale, component, trivial)
        operator = LinearOperator(
            (n, n), lambda x: _deflated_product(*parts, n_components, x), dtype=np.float32
        )
        rng = np.random.default_rng(0)
        start = rng.standard_normal(n, np.float32)
        basis = min(n, max(40, 2 * k + 1))
        _, found = eigsh(operator, k, which="LA", v0=start, ncv=basis, tol=1e-4, rng=rng)
    found = found[:, ::-1]
    vectors[linked, :k] = found * np.sign(found[np.abs(found).argmax(0), np.arange(k)])
    return vectors


@njit(cache=True)
def _deflated_product(
    indptr: np.ndarray,
    indices: np.ndarray,
    scale: np.ndarray,
    component: np.ndarray,
    trivial: np.ndarray,
    n_components: int,
    x: np.ndarray,
) -> np.ndarray:
    """D^-1/2 A D^-1/2 x, with the trivial eigenvalues moved from the top to the bottom."""
    overlap = np.zeros(n_components)
    for node in range(len(x)):
        overlap[component[node]] += trivial[node] * x[node]
    scaled = scale * x
    product = np.empty_like(x)
    for node in range(len(x)):
        total = np.float32(0)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            total += scaled[indices[arc]]
        product[node] = scale[node] * total - _DEFLATION * trivial[node] * overlap[component[node]]
    return product
