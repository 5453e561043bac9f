# From the project's root: conda env create -f environment.yml
name: spinkernel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .
