import os

from services.documents.folders import find_files


def test_a_folder_that_cannot_be_listed_is_not_passed_over(tmp_path, monkeypatch):
    for name in ("closed/a.pdf", "open/b.pdf", ".hidden/c.pdf"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    (tmp_path / "open/loop").symlink_to(tmp_path)
    scandir = os.scandir

    def refusing(folder):  # nothing is closed to root, who may run this
        if folder.name == "closed":
            raise PermissionError
        return scandir(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        found = find_files([tmp_path])

    assert found == [tmp_path / "closed", tmp_path / "open/b.pdf"]
