# One source: first as in the paper's experiment, then with evidence as it really comes.
#   snakemake --cores N detection --configfile config/field.yaml
name: field
datasets: [football, jazz, lastfm]
deltas: [0.2]
scenarios: [field, single-source]
methods: [posterior, earliest, gin-sd, resgcn-timed, resgcn, lpsi, jordan, netsleuth]
metrics: [reciprocal_rank, top_1, top_5, error_distance, in_set]

simulation:
  theta: 0.1
  snapshots: 600
  test_share: 0.2
  validation_share: 0.05

# The default config covers containment in full.
containment:
  datasets: [football]
