"""hipls-fetch-headers, with the real apt and a small signed mirror on disk."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.cli import run_hipls, write_tree

pytestmark = pytest.mark.slow

NOBODY = 65534
HEADERS = {
    "libamdhip64-dev": {
        "usr/include/hip/hip_version.h": "#define HIP_VERSION_MAJOR 7\n#define HIP_VERSION_MINOR 1\n"
    },
    "libhipcub-dev": {"usr/include/hipcub/hipcub.hpp": ""},
}


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


class Machine:
    """A user without root, whose apt knows one mirror and one vendor's repository."""

    def __init__(self, folder, program):
        self.folder, self.mirror = folder, folder / "mirror"
        self.fetched = folder / "home/.local/share/hipls/rocm"
        self.gpg = ("gpg", "--homedir", folder / "gnupg", "--batch")
        (folder / "gnupg").mkdir(mode=0o700)
        output_of(*self.gpg, "--passphrase", "", "--quick-generate-key", "mirror", "ed25519")
        settings = {"SourceList": "sources.list", "SourceParts": "none", "TrustedParts": "keys"}
        files = {
            "keys/mirror.gpg": output_of(*self.gpg, "--export"),
            "sources.list": f"deb file:{folder}/vendor old main\ndeb file:{self.mirror} old-updates main\n",
            "apt.conf": "".join(f'Dir::Etc::{key} "{folder}/{name}";\n' for key, name in settings.items()),
            "fetch": program.read_text(),
        }
        write_tree(folder, files)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        (folder / "home").chmod(0o777)
        self.environment = {"HOME": f"{folder}/home", "XDG_DATA_HOME": "", "APT_CONFIG": f"{folder}/apt.conf"}

    def publish(self, suite, component):
        (self.mirror / "pool").mkdir(parents=True)
        for name, files in HEADERS.items():
            control = f"Package: {name}\nVersion: 7.1.1-1\nArchitecture: all\nMaintainer: x\nDescription: x\n"
            tree = write_tree(self.folder / name, {"DEBIAN/control": control, **files})
            output_of("dpkg-deb", "--build", tree, self.mirror / "pool")
        packages = output_of("dpkg-scanpackages", "pool", cwd=self.mirror)
        architecture = output_of("dpkg", "--print-architecture", text=True).strip()
        index = f"{component}/binary-{architecture}/Packages"
        release = (
            f"Suite: {suite}\nDate: Sat, 01 Jan 2022 00:00:00 UTC\nArchitectures: {architecture}\n"
            f"Components: {component}\nSHA256:\n"
            f" {hashlib.sha256(packages).hexdigest()} {len(packages)} {index}\n"
        )
        signed = output_of(*self.gpg, "--clearsign", input=release.encode())
        write_tree(self.mirror / "dists" / suite, {index: packages, "InRelease": signed})

    def fetch(self, *arguments, status=0):
        done = subprocess.run(
            ["bash", self.folder / "fetch", *arguments],
            env=os.environ | self.environment,
            cwd=self.folder,
            user=NOBODY if os.geteuid() == 0 else None,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr


@pytest.fixture
def machine(prefix):
    with tempfile.TemporaryDirectory() as folder:  # another user cannot enter pytest's
        made = Machine(Path(folder), prefix / "bin/hipls-fetch-headers")
        yield made
        output_of("gpgconf", "--homedir", made.folder / "gnupg", "--kill", "gpg-agent")


@pytest.mark.parametrize(
    "source", [("experimental", "main"), ("sid", "main"), ("resolute", "universe")], ids=lambda each: each[0]
)
def test_hipls_finds_what_it_fetches(source, machine):
    machine.publish(*source)
    assert f"HIP 7.1.1 are in {machine.fetched}" in machine.fetch()
    assert (machine.fetched / "include/hipcub/hipcub.hpp").exists()
    report = run_hipls("doctor", cwd=machine.folder, env=machine.environment).stdout.decode()
    assert f"7.1 in {machine.fetched}" in report


def test_a_failed_update_keeps_the_headers(machine):
    machine.publish("experimental", "main")
    machine.fetch()
    machine.fetch()
    (machine.folder / "keys/mirror.gpg").unlink()
    assert "NO_PUBKEY" in machine.fetch(status=1)
    assert (machine.fetched / "include/hip/hip_version.h").exists()
    assert list(machine.fetched.parent.iterdir()) == [machine.fetched]


def test_a_folder_with_other_files_is_left_alone(machine):
    machine.publish("experimental", "main")
    write_tree(machine.folder, {"home/work/notes.txt": "mine"})
    assert "holds other files" in machine.fetch("home/work", status=1)
    assert "usage" in machine.fetch("--force", status=2)
    assert (machine.folder / "home/work/notes.txt").read_text() == "mine"
