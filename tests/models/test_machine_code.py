import os
import subprocess
import sys

import pytest

HELPERS = """
import numpy as np
from lpdata.models.support.text import inlined

TABLE = np.array([0, {entry}])
KIND = np.dtype("{kind}")

@inlined
def scale(value):
    return value * {factor} + TABLE[1]
"""
KERNELS = """
import numpy as np
from helpers import KIND, scale
from lpdata.models.support.text import kernel

@kernel
def scaled(value):
    return np.full(1, scale(value), KIND)

print(scaled(2)[0], "loaded" if scaled.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}

    def run(factor=10, entry=1, kind="int64", home="home"):
        (tmp_path / "helpers.py").write_text(HELPERS.format(factor=factor, entry=entry, kind=kind))
        changed = environment | {"XDG_CACHE_HOME": str(tmp_path / home)}
        return subprocess.check_output([sys.executable, "-B", tmp_path / "kernels.py"], env=changed, text=True).strip()

    return run


def test_a_kernel_is_compiled_again_only_when_a_helper_or_constant_changes(run):
    assert [run(), run(), run(factor=20), run(entry=2)] == ["21 compiled", "21 loaded", "41 compiled", "22 compiled"]
    assert run(kind="float64") == "21.0 compiled"


def test_a_package_that_cannot_be_written_to_uses_the_users_cache_or_none(run, tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    assert [run(), run(), run(home="kernels.py")] == ["21 compiled", "21 loaded", "21 compiled"]


def test_a_file_that_was_cut_short_is_replaced(run, tmp_path):
    run()
    (file,) = (tmp_path / "__pycache__").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    assert run() == "21 compiled"
    assert file.stat().st_size > 100
