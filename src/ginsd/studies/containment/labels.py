"""What tables, figures and verdicts call each method."""

HEURISTICS = {
    "degree": "Highest degree",
    "early-infectees": "Early infectees",
    "largest-infectees": "Largest infectees",
}
SELECTORS = {
    "default": "Default selector",
    "monte-carlo": "Monte Carlo greedy",
    **HEURISTICS,
    "random": "Random",
}
PHCA = {"phca-bfs": "PHCA, BFS tree", "phca-random": "PHCA, random tree"}
PLANNERS = {**PHCA, "posterior": "Posterior planning"}
