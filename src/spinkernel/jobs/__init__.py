"""What surrounds a job of the workflow: its log, and the decision whether it has to run again."""
