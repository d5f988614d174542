"""The studies that Snakemake runs, each with its settings, jobs, tables, figures and claims."""
