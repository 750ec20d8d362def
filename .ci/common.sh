# What the CI scripts share. Source it from the root of the checkout.

target=${CARGO_TARGET_DIR:-$PWD/target}
# The public data sets of benches/README.md. Checks that need them are skipped without them.
data=${TERSELY_DATA:-../shared/data}

step() { printf '\n== %s\n' "$1"; }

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
