#!/usr/bin/env bash
# On an NVIDIA GPU: records the programs of this folder, and packs the records into nvidia.tar.xz.
# Usage: record_on_gpu.sh HIPLS
set -euo pipefail
hipls=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

compile() { nvcc -std=c++17 -arch=native --extended-lambda "$@"; }
compile programs/main.cu -lcublas -o "$work/main"
compile programs/graphs.cu -o "$work/graphs"
compile programs/graphs.cu -DPLANT_FAULTS -o "$work/faulty_graphs"

mkdir "$work/records"
mapfile -t names < <(sed -n 's/^PROGRAM(\(.*\)) {$/\1/p' programs/*.cuh)
for name in "${names[@]}"; do
  "$hipls" record -o "$work/records/$name.rec" -- "$work/main" "$name"
done
"$hipls" record -o "$work/records/graphs.rec" -- "$work/graphs"
"$hipls" record -o "$work/records/faulty_graphs.rec" -- "$work/faulty_graphs"
for name in float_atomics order_of_atomics; do
  "$hipls" record -o "$work/records/$name.again.rec" -- "$work/main" "$name"
done
"$hipls" record -o "$work/records/one_element_of_many.full.rec" --full ramp:1 -- "$work/main" one_element_of_many
tar -C "$work/records" --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 -cJf nvidia.tar.xz .
