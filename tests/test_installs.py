"""Each way of installing lpdata must give one whole package, which works beside a user's own modules."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.run_kit import corpus_of

pytestmark = pytest.mark.cluster

CHECKOUT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PACKAGE_FOLDERS = ("pipeline", "stages", "models", "conf")
USERS_SCRIPT = """
import sys
import lpdata, models

assert lpdata.__file__.startswith(sys.prefix) and models.OWNER == "user"
lpdata.run(sys.argv[1], "out", settings={"domain.keep": ["finance", "law", "medical"]})
"""


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module", autouse=True)
def _outside_the_checkout(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        patch.setenv("NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR") or str(tmp_path_factory.mktemp("kernels")))
        yield


@pytest.fixture
def source(tmp_path):
    """This is a copy of the checkout without what git ignores, such as the remains of an earlier build."""
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0")
    for name in names:
        if name and (CHECKOUT / name).exists():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, tmp_path / "source" / name, follow_symlinks=False)
    return tmp_path / "source"


def wheel(source):
    call(*PIP, "wheel", "--no-deps", "--wheel-dir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def sdist(source):
    tools = source.parent / "tools"
    call(*PIP, "install", "--target", tools, "setuptools>=77")
    code = "from setuptools.build_meta import build_sdist; build_sdist('..')"
    call(sys.executable, "-c", code, cwd=source, env=os.environ | {"PYTHONPATH": str(tools)})
    return next(source.parent.glob("*.tar.gz"))


def git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", "Copy"]):
        call(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


def files_in(folder):
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("package", [wheel, sdist, git_url])
def test_an_install_is_whole_and_runs_the_main_job(package, source, demo_crawl, tmp_path):
    expected = files_in(source / "lpdata") | {
        name / file for name in map(Path, PACKAGE_FOLDERS) for file in files_in(source / name)
    }
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    call(*PIP, "--python", python, "install", "--no-deps", "--no-compile", package(source))
    shutil.rmtree(source)

    (installed,) = tmp_path.glob("venv/lib/*/site-packages")
    assert {entry.name for entry in installed.iterdir() if entry.suffix != ".dist-info"} == {"lpdata"}
    assert files_in(installed / "lpdata") == expected
    assert Path("py.typed") in expected

    (installed / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    project = tmp_path / "project"
    project.mkdir()
    for name in PACKAGE_FOLDERS:
        (project / f"{name}.py").write_text("OWNER = 'user'")
    (project / "main.py").write_text(USERS_SCRIPT)
    assert call(python, "main.py", demo_crawl, cwd=project, stderr=subprocess.STDOUT) == ""
    assert {row["domain"] for row in corpus_of(project / "out")} == {"finance", "law", "medical"}
    assert Path(call(python.with_name("lpdata"), "report", project / "out", cwd=project).strip()).is_file()
