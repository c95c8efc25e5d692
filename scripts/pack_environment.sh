#!/usr/bin/env bash
# Packs lpdata, its models and its dependencies for `spark-submit --archives`.
#
#   scripts/pack_environment.sh ARCHIVE [PIP_REQUIREMENT...]
#
# PYTHON names the Python that lpdata is installed in (.venv's by default). The archive gets the same versions,
# and links to the same interpreter. It holds the hub extra, for the tokenizer, but no PySpark: the cluster brings that.
set -euo pipefail

archive="${1:?usage: pack_environment.sh ARCHIVE [PIP_REQUIREMENT...]}"
shift
checkout="$(cd "$(dirname "$0")/.." && pwd)"
python="${PYTHON:-$checkout/.venv/bin/python}"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
packed="$scratch/environment/bin/python"

echo "Installing into a new environment" >&2
# From a copy, since setuptools would pack whatever an earlier build left in build/.
mkdir "$scratch/source"
cp -R "$checkout"/{pyproject.toml,README.md,lpdata,pipeline,stages,models,conf} "$scratch/source"
"$python" -m pip list --disable-pip-version-check --format freeze --exclude lpdata >"$scratch/installed.txt"
# What is not installed, as the hub extra may not be, gets the project's pinned version.
awk -F== '!seen[tolower($1)]++' "$scratch/installed.txt" "$checkout/constraints.txt" >"$scratch/versions.txt"
"$python" - "$checkout/pyproject.toml" >"$scratch/requirements.txt" <<'PYTHON'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
for name in project["dependencies"] + project["optional-dependencies"]["hub"]:
    if "pyspark" not in name:
        print(name)
PYTHON
"$python" -m venv --without-pip "$scratch/environment"
install=("$python" -m pip --python "$packed" install --quiet --disable-pip-version-check)
"${install[@]}" --constraint "$scratch/versions.txt" --requirement "$scratch/requirements.txt" "$@"
"${install[@]}" --no-deps "$scratch/source"

echo "Running it on the sample, which also compiles the kernels that executors would otherwise compile" >&2
(cd "$checkout" && "$python" -m scripts.sample "$scratch/sample" >/dev/null)
spark_home="${SPARK_HOME:-$("$python" -c 'import pyspark; print(pyspark.__path__[0])')}"
env -u NUMBA_CACHE_DIR -u PYTHONPATH SPARK_HOME="$spark_home" PYSPARK_PYTHON="$packed" PYSPARK_DRIVER_PYTHON="$packed" \
    "$spark_home/bin/spark-submit" --master 'local[1]' --deploy-mode client \
    --conf spark.log.level=WARN --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
    "$checkout/scripts/submit.py" run "$scratch/sample" --output "$scratch/trial" >&2

mkdir -p "$(dirname "$archive")"
tar --create --directory "$scratch/environment" . | gzip --fast >"$archive.unfinished"
mv "$archive.unfinished" "$archive"
echo "$archive"
