# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# LLVM's headers, against which tools/run-hip builds its library when it is first used.
install_packages llvm-22-dev
