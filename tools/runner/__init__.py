"""Builds a HIP program for the CPU and runs it. See docs/dev/runner.md."""
