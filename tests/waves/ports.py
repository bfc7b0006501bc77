"""The ways to port a program."""

from support.cli import WITH_ROCM, port


def port_safely(path):
    return port(path, *WITH_ROCM)


def rename_only(path):
    return port(path, *WITH_ROCM, "--skip", "wave-size", "--skip", "warp-barrier")
