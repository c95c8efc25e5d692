#!/usr/bin/env bash
# Installs MinIO from conda-forge into .tools/s3, for the tests that need a real S3 server.
set -euo pipefail

prefix="$(cd "$(dirname "$0")/.." && pwd)/.tools/s3"

if [[ -x "$prefix/bin/minio" ]]; then
    exit 0
fi
if ! command -v micromamba >/dev/null; then
    echo "The S3 tests need MinIO, which is installed with micromamba, and micromamba is not on the PATH." >&2
    echo "Install micromamba and run this again, or put a MinIO binary (2025 or later) at $prefix/bin/minio." >&2
    exit 1
fi
# The lock needs conditional writes, which old releases ignore.
micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "minio-server>=2025"
