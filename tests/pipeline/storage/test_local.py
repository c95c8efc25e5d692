import errno
import os
import resource

import pytest

from lpdata.models.support.errors import LpdataError
from tests.storage_kit import storage_with

storage = storage_with()


def test_a_write_that_the_system_refuses_is_explained_and_leaves_nothing(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(LpdataError, match=f"cannot write {tmp_path}/file: File too large"):
            storage.write(f"{tmp_path}/file", bytes(2 << 20))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not any(tmp_path.iterdir())


def test_a_file_in_place_of_a_folder_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LpdataError, match="Not a directory"):
        storage.write(f"{tmp_path}/file/inner", b"")


def test_links_are_followed_but_not_in_circles(tmp_path):
    storage.write(f"{tmp_path}/elsewhere/file", b"data")
    (root := tmp_path / "root").mkdir()
    (root / "linked").symlink_to(tmp_path / "elsewhere")
    (root / "up").symlink_to(root)
    (tmp_path / "elsewhere/back").symlink_to(root)
    assert [entry[:2] for entry in storage.list(str(root))] == [(f"{root}/linked/file", 4)]


def test_a_folder_that_is_a_link_is_deleted_without_its_target(tmp_path):
    storage.write(f"{tmp_path}/scratch/deep/file", b"")
    (tmp_path / "work").symlink_to(tmp_path / "scratch")
    storage.delete_folder(f"{tmp_path}/work")
    assert [entry.address for entry in storage.list(str(tmp_path))] == [f"{tmp_path}/scratch/deep/file"]


def test_a_folder_is_deleted_although_a_late_task_writes_into_it(tmp_path, monkeypatch):
    storage.write(f"{tmp_path}/work/file", b"")

    def rmdir_after_a_late_write(*arguments, **options):
        monkeypatch.undo()
        (tmp_path / "work/late").touch()
        os.rmdir(*arguments, **options)

    monkeypatch.setattr(os, "rmdir", rmdir_after_a_late_write)
    storage.delete_folder(f"{tmp_path}/work")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("code", [errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS])
def test_the_first_writer_stands_on_a_mount_without_hard_links(tmp_path, monkeypatch, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "link", refuse)
    storage.write(f"{tmp_path}/file", b"first", overwrite=False)
    with pytest.raises(FileExistsError):
        storage.write(f"{tmp_path}/file", b"second", overwrite=False)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]
