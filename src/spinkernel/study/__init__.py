"""Project folders. Their Snakefiles import `spinkernel.study.project`, so that name is fixed."""
