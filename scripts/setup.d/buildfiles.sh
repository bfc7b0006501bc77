# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# Enough of ROCm, laid out as /opt/rocm is, to compile and link HIP programs. They cannot run.
install_packages make clang-tools-19 lld-19 llvm-19 libclang-rt-19-dev

make_rocm_toolchain() {
  local root=$1 libraries=usr/lib/x86_64-linux-gnu program
  rm -rf "$root"
  mkdir -p "$root"
  cp -a "$tools_dir/rocm/usr" "$root"
  debian_unpack trixie "$root" rocm-device-libs-17 libhiprand1 librocrand1
  debian_unpack forky "$root" libamdhip64-6 libhiprtc-builtins6 libhipblas2 libamd-comgr-dev \
    libhsa-runtime-dev libhsa-runtime64-1 libamd-comgr3
  # hipcc needs a newer C library than the machine's, and gets its own.
  debian_unpack forky "$root/hipcc" hipcc libc6 libstdc++6 libgcc-s1
  for program in hipcc hipconfig; do
    cat >"$root/usr/bin/$program" <<EOF
#!/bin/sh
export HIP_PLATFORM=amd ROCM_PATH="$root/usr" HIP_PATH="$root/usr" HIP_CLANG_PATH=/usr/lib/llvm-19/bin
exec "$root/hipcc/$libraries/ld-linux-x86-64.so.2" --library-path "$root/hipcc/$libraries" \\
  "$root/hipcc/usr/bin/$program" "\$@"
EOF
    chmod +x "$root/usr/bin/$program"
  done
  ln -s /usr/lib/llvm-19 "$root/usr/llvm"
  ln -s "$(find "$root/usr/lib" -type d -name amdgcn)" "$root/usr/amdgcn"
  (cd "$root/usr/lib" && ln -s x86_64-linux-gnu/* .)
  ln -s usr/lib usr/include "$root"
  touch "$root/done"
}

[ -f "$tools_dir/rocm-toolchain/done" ] || make_rocm_toolchain "$tools_dir/rocm-toolchain"
