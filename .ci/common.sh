# What the CI scripts share. Source it from the root of the checkout.

target=${CARGO_TARGET_DIR:-$PWD/target}
# The public data sets of benches/README.md. Checks that need them are skipped without them.
data=${TERSELY_DATA:-../shared/data}

step() { printf '\n== %s\n' "$1"; }

python_tools() {
  [[ -x $target/tools/bin/python ]] || python3 -m venv "$target/tools"
  "$target/tools/bin/pip" install --quiet -r .ci/requirements.txt
  PATH=$target/tools/bin:$PATH
}
