"""Every rule's script: hand the rule's call and files to the library."""

from ginsd.pipeline.jobs import run

files = dict(snakemake.input.items()) | dict(snakemake.output.items())
run(snakemake.params.call, files, snakemake.log[0], snakemake.config["data_dir"])
