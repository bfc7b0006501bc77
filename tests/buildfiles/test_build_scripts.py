"""A build that hipls cannot port gets a finding on each line that needs CUDA."""

from support.cli import check, run_hipls, write_tree

# A line that ends in a blank must be reported.
SCRIPTS = {
    "meson.build": "project('p', 'cpp', 'cuda') \n# nvcc\nexecutable('a', 'a.cu') \nexecutable('b', 'b.c')\n",
    "configure.ac": "AC_INIT([p], [1])\nAC_PATH_PROG([NVCC], [nvcc]) \nLIBS=-lcufft \ndnl nvcc\n",
    "tools/make": "#!/bin/sh\necho running nvcc\n"
    "nvcc a.o \\ \n  -arch=sm_80 \\ \n  --use_fast_math \nls *.cu\n",
    "a.vcxproj": '<Project>\n<CudaCompile Include="a.cu" /> \n<ClCompile Include="b.c" />\n</Project>\n',
}


def test_each_line_is_named_by_check_and_port(tmp_path):
    write_tree(tmp_path, {**SCRIPTS, "a.cu": ""})
    expected = sorted(
        (name, number)
        for name, text in SCRIPTS.items()
        for number, line in enumerate(text.splitlines(), 1)
        if line.endswith(" ")
    )
    findings = [each for each in check(".", cwd=tmp_path) if each["code"] == "build-script"]
    assert sorted((each["file"], each["line"]) for each in findings) == expected
    assert "Link -lhipfft" in next(each["message"] for each in findings if "-lcufft" in each["message"])
    messages = run_hipls("port", "--diff", "--no-verify", ".", cwd=tmp_path).stderr.decode()
    assert [place for place in expected if "{}:{}:".format(*place) not in messages] == []
    assert "build-script" not in str(check("--skip", "build-script", ".", cwd=tmp_path))
