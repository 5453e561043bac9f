"""The paper's tasks, its protocol for learning them on a kernel of any source, and its claims."""
