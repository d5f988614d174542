# From this folder: conda env create -f environment.yml && conda activate ginsd
# The libraries come from PyPI, since conda-forge's DGL holds torch below the version that we need.
name: ginsd
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --constraint constraints.txt
      - .
