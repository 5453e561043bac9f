"""The paper's learning tasks, on a kernel of any source."""
