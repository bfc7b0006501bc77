# shellcheck shell=bash disable=SC2154 # sourced after setup.sh
# Gets Emacs, VS Code and the extension's packages: from conda-forge if micromamba is here, which
# is quicker, and otherwise from Debian and npm.

install_node() { command -v npm >/dev/null || install_packages nodejs npm; }

install_extension_packages() {
  local folder=$root_dir/editors/vscode
  install_node
  [ "$folder/node_modules/.package-lock.json" -nt "$folder/package-lock.json" ] ||
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
}
