"""The settings of a project folder, as frozen dataclasses: a module for each stage.

The classes are the one source of every default, limit and comment in `config.yaml`. They import no
validator, so a job that is handed its section starts quickly.
"""
