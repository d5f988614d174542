# Graphs, in the form that every study opens at once.


rule graph:
    output:
        graph=CONFIG.graph_file("{dataset}"),
    log:
        f"{LOGS}/graph/{{dataset}}.log",
    localrule: True  # a cluster's compute nodes often cannot download
    params:
        name=lambda w: w.dataset,
        source=lambda w: CONFIG.graph_source(w.dataset),
        code=code("graph"),
    script:
        "../scripts/graph.py"
