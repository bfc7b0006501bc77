"""The example on the page of each rule for build files is true."""

import re

import pytest
from support.cli import check, port, run_hipls

EXAMPLE = re.compile(r"^(Before|Reported|After):\n\n```(cmake|make|sh)\n(.*?)^```$", re.M | re.S)
CODES = re.findall(r"^build-\S+", run_hipls("explain").stdout.decode(), re.M)


@pytest.mark.parametrize("code", CODES)
def test_example(code, tmp_path):
    (_, language, before), *after = EXAMPLE.findall(run_hipls("explain", code).stdout.decode())
    path = tmp_path / {"cmake": "CMakeLists.txt", "make": "Makefile", "sh": "build.sh"}[language]
    path.write_text(before)
    (tmp_path / "sort.cu").write_text("#include <thrust/sort.h>\n")
    assert code in [finding["code"] for finding in check(tmp_path)]
    assert language == "sh" or port(path).endswith(after[0][2] if after else before)
