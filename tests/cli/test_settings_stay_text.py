"""No setting becomes code in a build file, an #include or a command line."""

import json

import pytest
from support.cli import port, run_hipls, write_tree
from support.lsp_client import Editor

MAKEFILE = "all:\n\tnvcc -arch=sm_80 -c a.cu\n"
BAD_GPUS = [
    "gfx90a:$(info X)", "gfx90a:x)\nmessage(X", "gfx90a:xnack+;X", "gfx90a:xnack", "gfx90a:",
    "gfx90a:xnack+:xnack-", "gfx90a::xnack+", "gfx90a:xnack+ X", "gfx90a:xnack+\n",
]  # fmt: skip


def refusal(folder, *flags):
    done = run_hipls("port", *flags, "Makefile", cwd=folder, status=2)
    assert done.stdout == b""
    return done.stderr.decode()


@pytest.mark.parametrize("gpu", BAD_GPUS)
def test_a_gpu_holds_only_features(gpu, tmp_path):
    write_tree(tmp_path, {"Makefile": MAKEFILE})
    assert "arch" in refusal(tmp_path, "--arch", gpu) or "GPU feature" in refusal(tmp_path, "--arch", gpu)
    write_tree(tmp_path, {".hipls.json": json.dumps({"arch": [gpu]})})
    assert ".hipls.json:1:2" in refusal(tmp_path)


def test_real_features_are_written(tmp_path):
    makefile = write_tree(tmp_path, {"Makefile": MAKEFILE}) / "Makefile"
    gpu = "gfx90a:sramecc-:xnack+"
    assert f"HIP_ARCHITECTURES ?= {gpu}\n" in port(makefile, "--arch", gpu)


def test_an_editor_falls_back_to_the_default_gpus(tmp_path):
    with Editor(tmp_path, options={"arch": [*BAD_GPUS, "gfx90a:xnack+\0"]}) as editor:
        uri = editor.open(tmp_path / "Makefile", MAKEFILE)
        hover = editor.request("textDocument/hover", editor.at(uri, "-arch"))
        assert "HIP_ARCHITECTURES ?= gfx90a,gfx1100" in hover["contents"]["value"]


@pytest.mark.parametrize("name", ['a"b', "a\\b", "a\n#error", "*a", "a??"])
def test_the_header_folder_fits_in_an_include(name, tmp_path):
    write_tree(tmp_path, {"Makefile": MAKEFILE, ".hipls.json": json.dumps({"headerFolder": name})})
    (tmp_path / name).mkdir()
    assert '"headerFolder"' in refusal(tmp_path)


@pytest.mark.parametrize("key", ["defines", "includePaths", "cudaPath", "buildPath", "exclude"])
def test_no_value_has_two_lines(key, tmp_path):
    write_tree(tmp_path, {"Makefile": MAKEFILE, ".hipls.json": json.dumps({key: "A=1\n#error"})})
    assert f'"{key}" holds a line break' in refusal(tmp_path)
