import pytest
from support.paths import HIPLS

from tools.mappings.peer import table_rows


@pytest.fixture(scope="session")
def rows():
    """The table for ROCm 6.4, whose headers the tests have."""
    return table_rows(HIPLS, "--rocm-version", "6.4")
