import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def samples():
    """A folder of other people's files, which the project does not ship."""
    if not (folder := os.environ.get("FOLDWISE_SAMPLES")):
        pytest.skip("FOLDWISE_SAMPLES is not set")
    return Path(folder)
