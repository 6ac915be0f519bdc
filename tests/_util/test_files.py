import os

import pytest

from coref_plugin._util.files import atomic_path, atomic_write


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_a_descriptor_is_added_to_although_it_leads_to_a_file(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as opened:
        (tmp_path / "link").symlink_to(f"/dev/fd/{opened.fileno()}")
        with atomic_write(tmp_path / name.format(opened.fileno())) as file:
            file.write("new\n")
    assert log.read_text() == "old\nnew\n"


def test_a_failed_write_names_the_file_and_leaves_the_old_one(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError) as caught, atomic_write(tmp_path / "a") as file:
        file.write("half")
        raise OSError(28, "No space left on device")
    assert caught.value.filename == str(tmp_path / "a")
    assert os.listdir(tmp_path) == ["a"] and (tmp_path / "a").read_text() == "old"


def test_a_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "a") as draft:
        (draft / "inner").mkdir(parents=True)
        raise KeyboardInterrupt
    assert os.listdir(tmp_path) == []
