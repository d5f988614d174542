# What `snakemake --cores N` runs. Edit this file, or override part of it with
# `--configfile mine.yaml`. After an edit, only the jobs that it affects run again.
# Every key is described in docs/config.md.

name: paper # results go to results/<name>
seed: 0
data_dir: data # datasets are looked for here, and downloaded here if missing

# ---- What runs: every dataset × δ × scenario × method ----

# Also built in: wiki-vote; and, needing no download, karate, les-miserables,
# synthetic-500, synthetic-32k and synthetic-317k (which is as large as dblp).
datasets: [football, jazz, facebook, twitch-es, lastfm, enron, github, dblp]

# δ, the share of nodes about which nothing is known but their edges.
deltas: [0, 0.1, 0.2, 0.25]

# What the observer sees. Also: early, no-times, noisy-times, hidden-sources, with-parents,
# single-source, and field (one source, late and missing dates, missing edges).
scenarios: [paper]

methods:
  - gin-sd
  # GIN-SD without its positions, attention, class balance, or both positions and times.
  # Two more readings of no-afm: mean-only, no-graph
  - no-pem
  - no-afm
  - no-balance
  - state-only
  # The paper's baselines
  - lpsi
  - epa
  - gcnsi
  - sign
  - gcssi
  - resgcn
  - ivgd
  - sl-vae
  # For reference: ResGCN with GIN-SD's times, and one-line rules. Also: jordan, netsleuth
  - resgcn-timed
  - earliest
  - all-infected
  - no-sources
  # Ours: a probability for every node, with no network to train
  - posterior

repeats: 1 # trainings of each network under different seeds; the intervals take them in

# What the tables show. Also: precision, recall, average_precision, auc, top_1, top_5,
# reciprocal_rank, error_distance, and more. metrics.csv has them all.
metrics: [accuracy, f_score]

# Values to try for any setting below. Every combination runs, and figures/sweep.png has the curves.
sweep:
  # simulation.source_share: [0.01, 0.05, 0.1]
  # detectors.gin-sd.parameters.layers: [2, 3, 4]

# ---- How it runs ----

simulation:
  model: ic # independent cascade. Also: si, delayed, lt, sir
  source_share: 0.05
  p_low: 0.1 # each node forwards with a chance drawn from U(p_low, p_high)
  p_high: 0.5
  theta: 0.3 # the snapshot follows the first step at which this share has heard
  snapshots: null # null: from 2,000 on the smallest graphs to 12 on the largest
  test_share: 0.2
  validation_share: 0.15 # of the training part

# For every network, so that all get the same budget.
training:
  steps: 600
  learning_rate: 0.02
  patience: 4 # validation checks, of ten, without gain before training stops

# Parameters of single methods (docs/methods.md lists them), variants, and your own methods.
# A new name here runs once it is in `methods` too.
detectors:
  gin-sd: # its ablations follow
    parameters:
      layers: 3
      heads: 4
      width: 16
      eigenvectors: 8
      kernel: fused # or stock, for DGL's own GATv2Conv
  # deeper: {base: gin-sd, parameters: {layers: 5}}
  # mine: {import: "my_module:MyDetector"}

# Whom to tell the truth first (docs/containment.md).
containment:
  # null: facebook, lastfm, wiki-vote and your own graphs. If `datasets` lacks either of the
  # first two: those of them that it names, or else its smallest graph.
  datasets: null
  sources: [degree, random] # a rumor's source is drawn in proportion to degree, or uniformly
  k: 10 # seeds
  p: 0.1 # the rumor's chance to cross an edge, unless the graph has its own
  p_limiting: 1 # the truth's, in mcicm
  simulations: 400 # fresh ones behind each figure of people saved
  selectors: # greedy against the heuristics
    models: [mcicm, coicm]
    delays: [0.2, 0.5] # shares of the rumor's duration
    rumors: 3 # from each kind of source
    greedy_simulations: 200
    greedy_candidates: 256 # null: Monte Carlo greedy tries every node
  incomplete: # PHCA and posterior planning against full information
    delays: [0.3, 0.7]
    p_known: [0.1, 0.3, 0.5, 0.7, 0.9]
    rumors: 8
    effort: 0.1 # scales the samples behind each plan

# Graphs of your own. A new name here runs once it is in `datasets` too.
graphs:
  # mine: {path: edges.csv}
  twitch-es: {snapshots: 750} # its snapshots come after one step or two, and so vary widely

# Cascades that really happened, in which `posterior` and three rules look for the first user.
observed:
  datasets: [] # christianity, or a name from `own`
  max_cascades: null # of a larger set, a random sample of this size is tested
  own:
    # mine: {graph: edges.csv, cascades: cascades.txt}
