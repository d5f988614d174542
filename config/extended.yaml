# Beyond the paper: more scenarios, all three readings of "no AFM", and observed cascades.
#   snakemake --cores N --configfile config/extended.yaml
name: extended
datasets: [football, jazz, facebook, twitch-es, lastfm, enron, github]
deltas: [0.2]
scenarios: [paper, early, no-times, noisy-times, hidden-sources, with-parents]
methods:
  - gin-sd
  - no-pem
  - no-afm
  - mean-only
  - no-graph
  - no-balance
  - state-only
  - lpsi
  - epa
  - gcnsi
  - sign
  - gcssi
  - resgcn
  - ivgd
  - sl-vae
  - resgcn-timed
  - earliest
  - all-infected
  - no-sources
  - posterior

observed:
  datasets: [christianity]
  max_cascades: 300

# The default config covers containment in full.
containment:
  datasets: [football]
