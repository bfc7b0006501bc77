"""The man page and the completions, as man and the three shells read them."""

import os
import pty
import re
import select
import subprocess

import pytest
from support.cli import run_hipls, write_tree

pytestmark = pytest.mark.slow


def help_of(*command):
    return run_hipls(*command, "--help").stdout.decode()


def commands():
    return re.findall(r"^  ([a-z]+) ", help_of(), re.M)


def flags_of(command):
    return set(re.findall(r"^  (--?[\w-]+) ", help_of(command), re.M))


def in_bash(prefix, line, cwd):
    script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hipls; echo "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/hipls"
    return subprocess.check_output(
        ["bash", "-c", script, "-", file, *line.split(" ")], cwd=cwd, text=True
    ).split()


def in_fish(prefix, line, cwd):
    file = prefix / "share/fish/vendor_completions.d/hipls.fish"
    command = ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", file, line]
    return [each.split("\t")[0] for each in subprocess.check_output(command, cwd=cwd, text=True).splitlines()]


def in_zsh(prefix, line, cwd):
    """zsh completes only at a terminal. Each match that it adds is written to a file."""
    setup = f"""
        fpath=('{prefix}/share/zsh/site-functions' $fpath); autoload compinit; compinit -D -u
        compadd() {{
          local -a hits
          if [[ ${{@[1,(i)(-|--)]}} != *-[OAD]\\ * ]]; then
            builtin compadd -A hits "$@"; print -l -- $hits >>../hits
          fi
          builtin compadd "$@"
        }}
        finish() {{ zle complete-word; exit }}; zle -N finish; bindkey '^I' finish
    """
    write_tree(cwd.parent, {".zshrc": setup, "hits": ""})
    terminal, other_end = pty.openpty()
    environment = {**os.environ, "ZDOTDIR": str(cwd.parent), "TERM": "vt100"}
    streams = {"stdin": other_end, "stdout": other_end, "stderr": other_end}
    with subprocess.Popen(
        ["zsh", "-d", "-i"], cwd=cwd, env=environment, start_new_session=True, **streams
    ) as shell:
        os.write(terminal, f"{line}\t".encode())
        for _ in range(6000):
            if shell.poll() is not None:
                break
            if select.select([terminal], [], [], 0.05)[0]:
                os.read(terminal, 65536)
        shell.kill()
    os.close(terminal)
    os.close(other_end)
    return (cwd.parent / "hits").read_text().split()


@pytest.mark.parametrize("shell", [in_bash, in_fish, in_zsh])
def test_completions(shell, prefix, tmp_path):
    cwd = write_tree(tmp_path / "work", {"kernel.cu": "", "kit/a.h": ""})

    def offered(line):
        return {each.rstrip("/=") for each in shell(prefix, line, cwd)}

    assert offered("hipls ") >= set(commands())
    assert offered("hipls port -") == flags_of("port")
    assert offered("hipls check --format ") == {"text", "json", "sarif"}
    assert offered("hipls check --skip build-a") == {"build-arch", "build-arch-macro"}
    assert offered("hipls explain cuda-ap") == {"cuda-api"}
    assert offered("hipls port --write k") == {"kernel.cu", "kit"}
    assert offered("hipls port --out k") == {"kit"}


def test_man_page(prefix):
    command = ["man", "--warnings", "-l", prefix / "share/man/man1/hipls.1"]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "MANWIDTH": "100", "LC_ALL": "C.UTF-8"}
    )
    assert (done.returncode, done.stderr) == (0, "")
    words = set(done.stdout.split())
    for name in commands():
        assert f"hipls {name}" in done.stdout
        assert name == "hipify" or flags_of(name) <= words
    assert {line.split()[0] for line in run_hipls("explain").stdout.decode().splitlines()} <= words
