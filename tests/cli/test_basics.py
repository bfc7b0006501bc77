"""Standard output, standard input, -o, patches and exit statuses."""

import os
import random
import shlex
import subprocess

import pytest
from cli.trees import BLOCKED, CUDA, HIP, JOURNAL, NEEDS_SUPPORT, RECORDS, git, snapshot
from support.cli import check, run_hipls, write_tree
from support.paths import HIPLS


def test_port_prints_the_text_and_leaves_the_file(tmp_path):
    before = snapshot(write_tree(tmp_path, {"a.cu": CUDA}))
    assert run_hipls("port", "a.cu", cwd=tmp_path).stdout.decode() == HIP
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_standard_input_is_ported(name, tmp_path):
    assert run_hipls("port", name, stdin=CUDA, cwd=tmp_path).stdout.decode() == HIP


def test_what_remains_goes_to_standard_error_and_the_port_succeeds(tmp_path):
    done = run_hipls("port", "-", stdin=BLOCKED, cwd=tmp_path)
    assert b"hip/hip_runtime.h" in done.stdout
    assert b"<stdin>:2:19: error: cudaVDPAUGetDevice" in done.stderr


def test_positions_of_what_remains_are_those_of_the_written_file(tmp_path):
    write_tree(tmp_path, {"a.cu": "void endPhase() { cudaFree(0); cudaVDPAUGetDevice(0, 0, 0); }\n"})
    done = run_hipls("port", "--write", "--rename", "a.cu", cwd=tmp_path)
    name, line, column, _ = done.stderr.decode().split(":", 3)
    text = (tmp_path / name).read_text().splitlines()[int(line) - 1]
    assert name == "a.hip" and text[int(column) - 1 :].startswith("cudaVDPAU")


def test_check_prints_what_editors_and_compilers_print(tmp_path):
    write_tree(tmp_path, {"src/a.cu": CUDA})
    lines = run_hipls("check", "src", cwd=tmp_path).stdout.decode().splitlines()
    assert lines[1] == "src/a.cu:2:29: information: cudaFree is hipFree in HIP [cuda-api]"


@pytest.mark.parametrize(
    "text, fail_on, status",
    [(HIP, "any", 0), (CUDA, "warning", 0), (CUDA, "any", 1), (BLOCKED, "error", 1), (BLOCKED, "warning", 1)],
)
def test_check_fails_at_the_chosen_severity(text, fail_on, status, tmp_path):
    run_hipls("check", "--fail-on", fail_on, "-", stdin=text, cwd=tmp_path, status=status)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("port", "needs a file or folder"),
        ("port missing.cu", "missing.cu: no such file"),
        ("check missing.cu", "missing.cu: no such file"),
        ("port .", "needs --diff, --write or --out"),
        ("port --diff --write a.cu", "choose one of"),
        ("port --write -o b.cu a.cu", "-o names one file"),
        ("port --write -", "standard input"),
        ("port --rename a.cu", "--rename needs"),
        ("port --write --rename --style header a.cu", "nvcc cannot compile .hip"),
        ("port --write ''", "empty argument"),
        ("port --out . .", "use --write"),
        ("port --out a.cu/out .", "not a directory"),
        ("port --wirte a.cu", "did you mean --write"),
        ("check --format xml a.cu", "text|json|sarif"),
        ("report -o a.cu .", "changes none"),
        ("undo", "nothing to undo"),
        ("prot a.cu", 'did you mean "port"'),
    ],
)
def test_bad_use_is_explained_and_changes_nothing(arguments, message, tmp_path):
    before = snapshot(write_tree(tmp_path, {"a.cu": CUDA}))
    done = run_hipls(*shlex.split(arguments), cwd=tmp_path, status=2)
    assert message in done.stderr.decode() and not done.stdout
    assert snapshot(tmp_path) == before


def test_output_onto_the_input_is_safe(tmp_path):
    path = write_tree(tmp_path, {"a.cu": CUDA}) / "a.cu"
    path.chmod(0o640)
    run_hipls("port", "a.cu", "-o", "a.cu", cwd=tmp_path)
    assert snapshot(tmp_path) == {"a.cu": (HIP.encode(), 0o640)}


def test_output_is_kept_when_the_input_cannot_be_read(tmp_path):
    write_tree(tmp_path, {"a.hip": HIP})
    run_hipls("port", "missing.cu", "-o", "a.hip", cwd=tmp_path, status=2)
    assert (tmp_path / "a.hip").read_text() == HIP


def test_output_may_be_a_device(tmp_path):
    assert run_hipls("port", "-", "-o", "/dev/stdout", stdin=CUDA, cwd=tmp_path).stdout.decode() == HIP


@pytest.mark.parametrize("command", ["port", "hipify"])
@pytest.mark.parametrize(
    "redirection, message, left", [(">", "the shell emptied a.cu", ""), (">>", "both", CUDA)]
)
def test_redirecting_onto_the_input_is_explained(command, redirection, message, left, tmp_path):
    write_tree(tmp_path, {"a.cu": CUDA})
    script = f'"$0" {command} a.cu {redirection} a.cu'
    done = subprocess.run(["sh", "-c", script, HIPLS], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr and "-o a.cu" in done.stderr
    assert (tmp_path / "a.cu").read_text() == left


def test_a_failed_write_to_standard_output_is_an_error(tmp_path):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [HIPLS, "port", "-"], input=CUDA.encode(), stdout=full, stderr=subprocess.PIPE, cwd=tmp_path
        )
    assert done.returncode == 2 and b"cannot write" in done.stderr


AWKWARD_TREE = {
    "plain.cu": CUDA,
    "src/support.cu": NEEDS_SUPPORT,
    "src/includer.cu": '#include "../plain.cu"\n',
    "with space/a b.cu": CUDA,
    'quote"and\\tab\t.cu': CUDA,
    "ünïcödé.cu": CUDA,
    os.fsdecode(b"latin\xe9.cu"): CUDA,
    "crlf.cu": CUDA.replace("\n", "\r\n"),
    "cr.cu": CUDA.replace("\n", "\r"),
    "unended.cu": CUDA.rstrip(),
    "bom.cu": "\ufeff" + NEEDS_SUPPORT,
    "emptied.h": "#include <device_launch_parameters.h>\n",
    "empty.cu": "",
}


@pytest.mark.parametrize("flags", ["", "--rename", "--fixes all", "--style header"])
@pytest.mark.parametrize("tool", ["git apply", "patch -p1 --binary --silent"])
def test_a_patch_gives_what_writing_gives(flags, tool, tmp_path):
    written, patched = (write_tree(tmp_path / name, AWKWARD_TREE) for name in ("written", "patched"))
    if tool.startswith("patch"):  # it cannot tell names with spaces apart in git's form
        for tree in (written, patched):
            (tree / "with space/a b.cu").unlink()
    git(patched, "init", "-q")
    run_hipls("port", "--write", "--no-backup", *flags.split(), ".", cwd=written)
    diff = run_hipls("port", "--diff", *flags.split(), ".", cwd=patched).stdout
    subprocess.run(tool.split(), input=diff, cwd=patched, check=True)
    assert snapshot(patched) == snapshot(written, without=[JOURNAL])
    assert run_hipls("port", "--diff", *flags.split(), ".", cwd=patched).stdout == b""


@pytest.mark.parametrize("flags, name", [([], "a.cu"), (["--rename"], "a.hip")])
def test_a_patch_applies_in_the_folder_where_it_was_made(flags, name, tmp_path):
    write_tree(tmp_path, {"sub/a.cu": CUDA})
    git(tmp_path, "init", "-q")
    git(
        tmp_path / "sub", "apply", stdin=run_hipls("port", "--diff", *flags, ".", cwd=tmp_path / "sub").stdout
    )
    assert (tmp_path / "sub" / name).read_text() == HIP


def test_a_patch_of_a_file_elsewhere_names_the_folder_where_it_applies(tmp_path):
    write_tree(tmp_path, {"here/notes.txt": "", "there/a.cu": CUDA})
    done = run_hipls("port", "--diff", "../there/a.cu", cwd=tmp_path / "here")
    assert f"the patch applies in {tmp_path / 'there'}\n" in done.stderr.decode()
    git(tmp_path / "there", "apply", stdin=done.stdout)
    assert (tmp_path / "there" / "a.cu").read_text() == HIP


def test_patches_of_random_files_apply(tmp_path):
    dice = random.Random(6)
    lines = [
        "int n;",
        "",
        "cudaError_t e;",
        "#include <cuda.h>",
        '#include "0.cu"',
        "// cudaFree",
        NEEDS_SUPPORT.strip(),
    ]
    files = {
        f"{index}.cu": "".join(
            line + dice.choice(["\n"] * 6 + ["\r\n", "\r"])
            for line in dice.choices(lines, [12, 4, 3, 1, 1, 1, 1], k=dice.randrange(40))
        )[: dice.choice([None, -1])]
        for index in range(150)
    }
    patched = write_tree(tmp_path / "patched", files)
    run_hipls("port", "--rename", "--out", "../expected", ".", cwd=patched)
    git(patched, "init", "-q")
    git(patched, "apply", stdin=run_hipls("port", "--rename", "--diff", ".", cwd=patched).stdout)
    assert snapshot(patched) == snapshot(tmp_path / "expected", without=RECORDS)


def test_the_result_does_not_depend_on_the_number_of_jobs(tmp_path):
    write_tree(tmp_path, {f"{n}.cu": (CUDA, BLOCKED, NEEDS_SUPPORT)[n % 3] * (n + 1) for n in range(40)})
    one, many = (run_hipls("port", "--diff", "--jobs", jobs, ".", cwd=tmp_path) for jobs in (1, 8))
    assert (one.stdout, one.stderr) == (many.stdout, many.stderr)
    assert check("--jobs", 1, tmp_path) == check("--jobs", 8, tmp_path)


def test_help_takes_a_command():
    assert run_hipls("help", "port").stdout == run_hipls("port", "--help").stdout
