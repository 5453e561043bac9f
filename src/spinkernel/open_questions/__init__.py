"""The studies: questions that the paper leaves open, with a module for each.

A study first computes a table of scores, with a row for each fit. Its function `conclude` then summarises
that table as a `StudyResult`, from which the report's section is written.
"""
