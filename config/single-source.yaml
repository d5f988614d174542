# A published benchmark: one source of an SIR outbreak, from one snapshot without times.
#   snakemake --cores N --configfile config/single-source.yaml
# tables/published.md sets the results beside the paper's.
name: single-source
datasets: [karate-77, iceland, dolphin, fraternity, workplace, highschool2013]
deltas: [0]
scenarios: [no-times]
methods: [posterior, jordan, lpsi, resgcn]
metrics: [top_5, top_1, reciprocal_rank, error_distance, in_set]

simulation:
  model: sir
  sources: 1
  recovery: 1
  per_dataset: &rates
    karate-77: {rate: 1.3, duration: 0.85}
    iceland: {rate: 5.1, duration: 0.34}
    dolphin: {rate: 0.9, duration: 2.2}
    fraternity: {rate: 0.073, duration: 3.5}
    workplace: {rate: 0.165, duration: 3.5}
    highschool2013: {rate: 0.065, duration: 7.5}
  snapshots: 20000
  test_share: 0.15 # 3,000 outbreaks
  validation_share: 0.02

graphs:
  highschool2013: {snapshots: 60000} # 9,000 outbreaks: the paper's sample is far the largest here

training: # one source a snapshot teaches far less than the 5% of the nodes elsewhere
  steps: 3000
  learning_rate: 0.01

detectors:
  posterior: # is given the model, and learns nothing
    parameters: {model: sir, sources: 1, recovery: 1}
    per_dataset: *rates
  resgcn:
    parameters: {layers: 5, width: 32}

published:
  citation: Sterchi, Brack and Hilfiker, arXiv:2512.20657v1, tables 3 and 5
  results:
    top_5:
      Their best GNN:
        karate-77: 0.7331
        iceland: 0.5821
        dolphin: 0.6063
        fraternity: 0.5714
        workplace: 0.5490
        highschool2013: 0.4867
    top_5_drawn: # their rule for ties, which bears on the Jordan centre alone
      Their Jordan centre:
        karate-77: 0.5248
        iceland: 0.3572
        dolphin: 0.4129
        fraternity: 0.5056
        workplace: 0.4528
        highschool2013: 0.4642
    reciprocal_rank:
      Their best GNN:
        karate-77: 0.55
        iceland: 0.44
        dolphin: 0.48
        fraternity: 0.50
        workplace: 0.48
        highschool2013: 0.45

# The default config covers containment in full.
containment:
  datasets: [karate-77]
