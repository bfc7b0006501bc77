import pytest
from support.paths import HIPLS, MAIN_ROCM

from tools.mappings.peer import table_rows


@pytest.fixture(scope="session")
def rows():
    """The table for the main ROCm of the tests."""
    return table_rows(HIPLS, "--rocm-version", MAIN_ROCM.release)
