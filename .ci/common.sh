# What the CI scripts share. Source it from the root of the checkout.

target=${CARGO_TARGET_DIR:-$PWD/target}
# The public data sets of benches/README.md. Without them, .ci/run skips its quality floors.
data=${TERSELY_DATA:-../shared/data}

step() { printf '\n== %s\n' "$1"; }

declare -A started

# start FUNCTION: runs it in the background, with its output held back. It ends with this script.
start() {
  mkdir -p "$target/logs"
  # Its own process group lets the trap stop all that it has started.
  set -m
  "$1" >"$target/logs/$1" 2>&1 </dev/null &
  set +m
  started[$1]=$!
  trap 'for group in "${started[@]}"; do kill -- "-$group" 2>/dev/null || true; done' EXIT
}

# finish FUNCTION...: waits for each, shows its output, and fails if it did.
finish() {
  local name status
  for name; do
    status=0
    wait "${started[$name]}" || status=$?
    unset "started[$name]"
    cat "$target/logs/$name"
    ((status == 0)) || exit "$status"
  done
}

# debian PACKAGE...
debian() {
  local sudo=
  ((EUID == 0)) || sudo=sudo
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# cargo_tool NAME VERSION
cargo_tool() {
  cargo install --quiet --locked --debug --root "$target/cargo-tools" "$1@$2"
  PATH=$target/cargo-tools/bin:$PATH
}
