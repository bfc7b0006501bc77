"""hipls does its main job wherever and however it is installed."""

import json
import os
import shutil
import subprocess

import pytest
import yaml
from support.cli import write_tree
from support.paths import BUILD, ROCM_PATH, ROOT, TOOLS

pytestmark = pytest.mark.slow

KERNEL = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n"
HAZARD = '__global__ void k() { asm("wgmma.fence.sync.aligned;"); }\n'
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def assert_ports_and_verifies(program, folder):
    """Only the worker can tell that a file does not compile."""
    write_tree(folder, {"good.cu": KERNEL, "bad.cu": KERNEL + "int x = undeclared_name;\n"})
    assert "hipDeviceSynchronize()" in run(program, "port", "good.cu", cwd=folder)
    verdict = run(program, "port", "--verify", "--rocm-path", ROCM_PATH, "bad.cu", cwd=folder, status=1)
    assert "undeclared identifier 'undeclared_name'" in verdict


def pack(generator, folder):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (package,) = [path for path in folder.iterdir() if path.is_file()]
    return package


def test_moved_installation(prefix, tmp_path):
    write_tree(tmp_path, {"a.cu": KERNEL})
    assert "hipDeviceSynchronize()" in run(prefix / "bin/hipls", "port", "a.cu", cwd=tmp_path)
    assert "hipDeviceSynchronize()" in run(prefix / "libexec/hipls/hipify-perl", "a.cu", cwd=tmp_path)
    assert (prefix / "share/doc/hipls/docs/install.md").exists()


def test_tarball_through_a_link(tmp_path):
    run("tar", "xf", pack("TGZ", tmp_path / "packages"), "-C", tmp_path)
    (program,) = tmp_path.glob("hipls-*/bin/hipls")
    (tmp_path / "link").symlink_to(program)
    assert_ports_and_verifies(tmp_path / "link", tmp_path / "work")


def test_deb_in_a_bare_debian(tmp_path):
    root = TOOLS / "bare-debian"
    inside = (*AS_ROOT, "chroot", root, "env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "sh", "-ec")
    run(*AS_ROOT, "cp", pack("DEB", tmp_path), root / "tmp/hipls.deb")
    run(*inside, "test ! -e /usr/local/cuda; test ! -e /usr/bin/cc; test ! -e /usr/lib/llvm-19")
    try:
        run(*inside, "dpkg --install /tmp/hipls.deb; cp -r /usr/share/doc/hipls/examples/make /tmp/project")
        run(*inside, "cd /tmp/project; hipls check .", status=1)
        ported = run(
            *inside,
            "cd /tmp/project; hipls port --write .; hipls check --fail-on any .; cat Makefile src/*.cu",
        )
        assert "hipcc" in ported and "hipGetLastError" in ported
        assert "ROCm" in run(*inside, "hipls port --verify /tmp/project/src/count.cu", status=2)
        run(*inside, "cd /tmp/project; hipls undo; diff -r . /usr/share/doc/hipls/examples/make")
    finally:
        run(*inside, "dpkg --purge hipls; rm -rf /tmp/project /tmp/hipls.deb")
    assert not list(root.glob("usr/*/hipls*"))


def git_repository(folder):
    run("git", "init", "-q", cwd=folder)
    run("git", "add", "-A", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "all", cwd=folder)
    return run("git", "rev-parse", "HEAD", cwd=folder).strip()


def test_pre_commit_builds_and_installs_from_a_git_url(prefix, tmp_path):
    ignored = shutil.ignore_patterns(".git", "build", "build-*", ".tools", "node_modules", "tests")
    origin = shutil.copytree(
        ROOT,
        tmp_path / "origin",
        ignore=lambda at, names: ignored(at, names) if at == str(ROOT) else {"node_modules"},
    )
    hooks = [{"id": "hipls"}, {"id": "hipls-system"}]
    config = {"repos": [{"repo": origin.as_uri(), "rev": git_repository(origin), "hooks": hooks}]}
    files = {".pre-commit-config.yaml": json.dumps(config), "a b.cu": HAZARD, "notes.txt": HAZARD}
    project = write_tree(tmp_path / "project", files)
    git_repository(project)
    environment = {
        **os.environ,
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "CMAKE_BUILD_TYPE": "None",  # unoptimised, for the time's sake
    }
    output = run("pre-commit", "run", "--all-files", cwd=project, env=environment, status=1)
    assert output.count("[inline-ptx]") == 2 and "a b.cu:1:" in output and "notes.txt" not in output
    (project / "a b.cu").write_text("#include <hip/hip_runtime.h>\n")
    assert run("pre-commit", "run", "--all-files", cwd=project, env=environment).count("Passed") == 2

    (installed,) = (tmp_path / "cache").glob("repo*/.tools/hook")
    moved = installed.rename(tmp_path / "installed")
    shutil.rmtree(tmp_path / "cache")
    assert_ports_and_verifies(moved / "bin/hipls", tmp_path / "work")


def test_ci_example_writes_the_file_that_it_uploads(prefix, tmp_path):
    steps = yaml.safe_load((ROOT / "examples/ci/github-actions.yml").read_text())["jobs"]["check"]["steps"]
    *_, check, upload = steps
    write_tree(tmp_path, {"src/a.cu": HAZARD})
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    run("bash", "-ec", check["run"], cwd=tmp_path, env=environment, status=1)
    results = json.loads((tmp_path / upload["with"]["sarif_file"]).read_text())["runs"][0]["results"]
    assert {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results} == {
        "src/a.cu"
    }


def test_a_moved_installation_finds_its_recorder(prefix, tmp_path):
    maps = run(
        prefix / "bin/hipls", "record", "-o", tmp_path / "a.rec", "--", "cat", "/proc/self/maps", status=2
    )
    assert str(prefix / "libexec/hipls/libhipls-recorder.so") in maps
