import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in the workflow's jobs. Beside other tests, further BLAS threads only wait for each other."""
    with threadpool_limits(1):
        yield
