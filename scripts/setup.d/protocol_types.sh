# shellcheck shell=bash disable=SC2154 # sourced after lib/setup.sh
# LSP's published types and tsc, with which tests/support/traffic.py checks the server's messages.

install_protocol_types() {
  local source=$root_dir/tests/support/protocol_types folder=$tools_dir/protocol_types
  ! cmp -s "$source/package-lock.json" "$folder/installed.json" || return 0
  ensure_npm
  mkdir -p "$folder"
  cp "$source/package.json" "$source/package-lock.json" "$folder"
  (cd "$folder" && npm ci --silent --no-audit --no-fund --ignore-scripts)
  cp "$source/package-lock.json" "$folder/installed.json"
}
install_protocol_types
