import os

import pytest
from support import traffic
from support.paths import HIPLS, ROCMS, TOOLS

pytest.register_assert_rewrite("support.cli", "support.hip", "support.text")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: spends its time in other programs; not run under sanitizers")
    for needed in (HIPLS, *(rocm.sysroot / "complete" for rocm in ROCMS)):
        if not needed.exists():
            raise pytest.UsageError(f"{needed} is missing: run scripts/test")
    toolkits = ("ROCM_PATH", "ROCM_HOME", "HIP_PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_PATH")
    for name in (*toolkits, "NO_COLOR", "CPATH"):
        os.environ.pop(name, None)
    os.environ["XDG_DATA_HOME"] = str(TOOLS / "data")  # away from headers that the user has fetched
    os.environ["XDG_CACHE_HOME"] = str(TOOLS / "cache")  # for precompiled headers
    # A sanitizer's usual status, 1, would pass for "problems found".
    os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
    os.environ.setdefault("TSAN_OPTIONS", "exitcode=99:halt_on_error=1")
    os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")


@pytest.fixture(params=ROCMS, ids=lambda rocm: f"ROCm {rocm.release}")
def rocm(request):
    """Runs a test once for each release."""
    return request.param


@pytest.fixture(autouse=True, scope="session")
def every_message_fits_the_protocol():
    yield
    faults = traffic.faults(sorted(traffic.noted)) if traffic.noted else {}
    assert not faults, "\n\n".join(f"{statement}\n{fault}" for statement, fault in faults.items())
