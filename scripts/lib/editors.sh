# shellcheck shell=bash disable=SC2154 # sourced after setup.sh
# Gets Emacs, VS Code and the extension's packages.

npm_quietly() { npm "$@" --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null; }

# fetch_node DIR: leaves Node 22 as DIR/bin/node. Debian 12 has 18.
fetch_node() {
  local package
  package=node-linux-$(node --print process.arch)
  mkdir -p "$1/bin"
  npm_quietly install --prefix "$1/node" "$package@22"
  ln -sf "../node/node_modules/$package/bin/node" "$1/bin/node"
}

# ensure_node: afterwards there is npm, and `node` is version 20 or later.
ensure_node() {
  ensure_npm
  if [ "$(node --print 'parseInt(process.versions.node)')" -lt 20 ]; then
    [ -x "$tools_dir/node/bin/node" ] || fetch_node "$tools_dir/node"
    PATH=$tools_dir/node/bin:$PATH
  fi
}

install_extension_packages() {
  local folder=$root_dir/editors/vscode
  ensure_node
  [ "$folder/node_modules/.package-lock.json" -nt "$folder/package-lock.json" ] ||
    (cd "$folder" && npm_quietly ci)
}

# unpack_emacs DIR: Debian 13's Emacs 30 as DIR/bin/emacs. Debian 12's has no Eglot.
unpack_emacs() {
  local folder=$1 data helpers
  debian_unpack_program trixie "$folder" emacs-lucid emacs-lucid emacsclient.emacs
  data=$(dirname "$folder"/usr/share/emacs/*/etc)
  mkdir -p "$folder/bin"
  ln -s ../usr/bin/emacsclient.emacs "$folder/bin/emacsclient"
  helpers=$(dirname "$folder"/usr/libexec/emacs/*/*/*.pdmp)
  {
    printf '#!/bin/bash\nexport EMACSDATA=%q EMACSDOC=%q EMACSLOADPATH=%q EMACSPATH=%q\n' \
      "$data/etc" "$data/etc" "$data/lisp" "$helpers"
    printf 'exec %q --dump-file %q --no-site-file "$@"\n' "$folder/usr/bin/emacs-lucid" "$helpers"/*.pdmp
  } >"$folder/bin/emacs"
  chmod +x "$folder/bin/emacs"
}

install_emacs() { install_tool emacs bin/emacs emacs=30 unpack_emacs; }

# unpack_code_server VERSION DIR: as conda-forge lays it out. Its native modules are left unbuilt:
# they serve the terminal, the search and the logs.
unpack_code_server() {
  local folder=$2 package=$2/package/node_modules/code-server part
  ensure_node
  fetch_node "$folder"
  npm_quietly install --prefix "$folder/package" "code-server@$1"
  for part in lib/vscode lib/vscode/extensions; do
    (cd "$package/$part" && npm_quietly install --omit=dev)
  done
  ln -sfn node_modules "$package/lib/vscode/node_modules.asar"
  mkdir -p "$folder/share"
  ln -sfn "$package" "$folder/share/code-server"
}

# code-server is VS Code with its window in a browser.
install_code_server() {
  local version=4.114.0
  install_tool code-server share/code-server "code-server=$version" unpack_code_server "$version"
}
