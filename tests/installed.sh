#!/usr/bin/env bash
# Install ginsd in a clean environment, from a wheel or from git, and run the demo in a new folder.
# Usage, after `make install`: tests/installed.sh wheel|git [PYTHON]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${2:-$checkout/.venv/bin/python}" -m venv env
case "${1:-}" in
wheel)
    env/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
    package=$(echo dist/ginsd-*.whl)
    ;;
git) package="git+file://$checkout" ;;
*) echo "usage: $0 wheel|git [PYTHON]" >&2 && exit 2 ;;
esac
env/bin/pip install --quiet --constraint "$checkout/constraints.txt" "$package"

env/bin/ginsd init study
cd study
../env/bin/snakemake --cores all --configfile config/demo.yaml >snakemake.log 2>&1 ||
    { tail -n 50 snakemake.log && exit 1; }
for made in metrics.csv containment.csv claims.md tables/comparison.md figures/delta.png; do
    test -s "results/demo/$made"
done
echo "The demo ran from the $1 install."
