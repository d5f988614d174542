"""NetSleuth: peaks of the lowest eigenvector of the Laplacian's submatrix on the infected."""

import math
from dataclasses import dataclass

import numpy as np

from ginsd.detection.baselines.counting import SourceCounter
from ginsd.detection.detector import Prediction
from ginsd.detection.method import Declaration
from ginsd.detection.parameters import parameter
from ginsd.graph import Graph
from ginsd.observation import Observation

DENSE_BELOW = 300  # infected nodes
_SHIFT = 1e-3  # or a component that is wholly infected would make the matrix singular
_SETTLED = 1e-3


@dataclass
class NetSleuth(SourceCounter):
    declaration = Declaration(
        citation="Prakash, Vreeken and Faloutsos, ICDM 2012",
        times="ignores",
        parents=False,
        random=False,
    )

    rounds: int = parameter(16, "most eigenvectors; with more sources, each gives several", low=1)
    iterations: int = parameter(20, "most inverse iterations, on a large outbreak", low=1)

    def predict(self, observation: Observation) -> Prediction:
        graph, left = observation.graph.undirected, observation.heard.copy()
        wanted = min(self.n_sources(graph), int(left.sum()))
        scores, seeds = np.zeros(graph.n_nodes), np.zeros(0, np.int64)
        for remaining in range(min(wanted, self.rounds), 0, -1):
            nodes, infected = np.flatnonzero(left), graph.subgraph(left)
            vector = lowest_eigenvector(infected, graph.degrees[nodes], self.iterations)
            if not len(seeds):
                scores[nodes] = 1 + vector
            found = nodes[_peaks(infected, vector)[: math.ceil((wanted - len(seeds)) / remaining)]]
            seeds, left[found] = np.append(seeds, found), False
        scores[seeds] = 3 - np.arange(len(seeds)) / max(wanted, 1)  # ahead of the rest, in order
        return Prediction(scores, observation.heard & ~left)


def lowest_eigenvector(infected: Graph, degrees: np.ndarray, iterations: int) -> np.ndarray:
    """Of diag(degrees) less the adjacency matrix, scaled so that its largest entry is 1."""
    from scipy.linalg import eigh
    from scipy.sparse import diags
    from scipy.sparse.linalg import cg

    if infected.n_nodes < DENSE_BELOW:
        matrix = np.diag(degrees) - infected.adjacency.toarray()
        vector = np.abs(eigh(matrix, subset_by_index=(0, 0))[1][:, 0])
        return vector / vector.max()
    diagonal = degrees + _SHIFT
    matrix, jacobi = (diags(diagonal) - infected.adjacency).tocsr(), diags(1 / diagonal)
    vector = solution = np.ones(infected.n_nodes)
    for _ in range(iterations):
        solution, _ = cg(matrix, vector, solution, rtol=_SETTLED, maxiter=100, M=jacobi)
        before, vector = vector, np.abs(solution) / np.abs(solution).max()
        if np.abs(vector - before).max() < _SETTLED:
            break
    return vector


def _peaks(graph: Graph, vector: np.ndarray) -> np.ndarray:
    """The nodes that no neighbour is above, highest first; then the rest."""
    return np.lexsort((-vector, vector < graph.highest_around(vector)))
