# The checks of .ci/run, without the slow tests and the trial of the wheel.
# They go through ./run, so they use the versions in requirements.lock.
default_install_hook_types: [pre-commit, pre-push]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ./run ruff check --force-exclude
        language: system
        types_or: [python, jupyter]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: ./run ruff format --force-exclude
        language: system
        types_or: [python, jupyter, markdown]
        require_serial: true
      - id: mypy
        name: mypy
        entry: ./run mypy
        language: system
        files: ^(src/|pyproject\.toml$)
        pass_filenames: false
      - id: lint-imports
        name: import tiers
        entry: ./run lint-imports
        language: system
        files: ^(src/|pyproject\.toml$)
        pass_filenames: false
      - id: snakefmt
        name: snakefmt
        entry: ./run snakefmt
        language: system
        files: (^Snakefile|\.smk)$
        require_serial: true
      - id: quick-tests
        name: quick tests
        entry: ./run pytest
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-push]
      - id: docs
        name: documentation site
        entry: ./run sphinx-build -W --keep-going -q -b html docs docs/_build/html
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-push]
