import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the tests, and the processes that they start, out of the user's Quoth cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUOTH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
