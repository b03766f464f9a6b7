import zipfile

import pytest
from django.core.management import CommandError, call_command
from psycopg.errors import LockNotAvailable

from core.db.citus import is_citus
from launcher.backups import writes_paused
from launcher.database import connect
from tests.cast import as_object
from tests.hubbub.visitors import Newsroom, Visitor


@pytest.fixture(scope="module")
def original(new_shared_install):
    install = new_shared_install()
    install.created = install.ask("create_site", "news.org")  # Before any `up`.
    room = Newsroom(install.up("--role=web").url, install.created)
    install.ana = room.sign_in("Ana")
    install.comment = as_object(room.send(install.ana, "Liftoff! 🚀"))
    install.backup = install.path.parent / "hubbub.backup"
    done = install.run("backup", install.backup)
    assert done.returncode == 0, done.stderr
    return install


def test_restore_into_an_empty_folder_after_failed_attempts(original, new_install, tmp_path):
    install = new_install()
    cut, unreadable = tmp_path / "cut", tmp_path / "unreadable"
    cut.write_bytes(original.backup.read_bytes()[:-1000])
    with zipfile.ZipFile(original.backup) as whole, zipfile.ZipFile(unreadable, "w") as archive:
        archive.writestr("database.dump", whole.read("database.dump")[:-100])

    assert "not a Hubbub backup" in install.run("restore", cut).stderr
    assert "pg_restore: error" in install.run("restore", unreadable).stderr
    assert install.run("restore", original.backup).returncode == 0

    up = install.up("--role=web")
    room = Newsroom(up.url, original.created)
    ana = Visitor(up.url, headers=original.ana.headers)
    as_object(room.send(ana, "Still here", parent=original.comment.id))
    assert room.texts() == ["Liftoff! 🚀", "Still here"]
    assert "Password" not in up.output
    assert (install.path / "secret_key").read_text() == (original.path / "secret_key").read_text()


def test_restore_never_overwrites(original):
    assert "The database is in use" in original.run("restore", original.backup).stderr


def test_backup_is_for_its_owner_alone(original):
    assert original.backup.stat().st_mode & 0o077 == 0


def test_pause_holds_writes_and_lets_reads_by(news, post, read):
    post(news, "Before")

    with connect() as writer:
        with writes_paused():
            assert read(news).texts == ["Before"]
            with pytest.raises(LockNotAvailable), writer.transaction():
                writer.execute("LOCK comments_comment IN ROW EXCLUSIVE MODE NOWAIT")
        assert writer.execute("UPDATE comments_comment SET score = 1").rowcount


def test_cluster_is_backed_up_only_with_writes_paused(news, post, new_install, tmp_path):
    if not is_citus():
        pytest.skip("HUBBUB_TEST_DATABASE_URL does not name a Citus coordinator")
    post(news, "Liftoff!")
    file, install = tmp_path / "hubbub.backup", new_install()

    with pytest.raises(CommandError, match="--pause-writes"):
        call_command("backup", file)
    call_command("backup", file, "--pause-writes")

    assert install.run("restore", file).returncode == 0
    assert Newsroom(install.up("--role=web").url, vars(news) | {"site": news.name}).texts() == [
        "Liftoff!"
    ]
