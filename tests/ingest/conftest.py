import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in the workflow's jobs. On a busy machine, further threads only wait for each other."""
    with threadpool_limits(1):
        yield
