import signal
import socket
import stat
from contextlib import closing
from functools import partial

import psutil
import pytest

from benchmarks.harness import free_port
from tests.cast import as_object
from tests.hubbub.installs import is_gone
from tests.hubbub.visitors import Newsroom, check_signs_in
from tests.realtime.clients import Socket


def check_comments_and_hearts_flow(room, page, wait_for):
    ana = room.sign_in("Ana")
    first = as_object(room.send(ana, "Liftoff!", page))
    as_object(room.send(room.sign_in("Cy"), "What a sight", page, parent=first.id))
    assert room.texts(page) == ["Liftoff!", "What a sight"]

    video = room.start_video()
    with room.watch(video) as seen, room.anon.stream("GET", f"{video}/comments/stream") as events:
        lines = events.iter_lines()
        next(lines)
        assert ana.post(f"{video}/comments", json={"text": "Max Q"}).status_code == 201
        assert ana.post(f"{video}/hearts", json={"count": 3}).status_code == 202

        assert any("Max Q" in line for line in lines)
        wait_for(lambda: (seen.texts, seen.hearts) == (["Max Q"], 3), 30)
    assert as_object(room.anon.get(video)).hearts == 3


def one_line(done):
    assert (done.returncode != 0, done.stdout) == (True, "")
    (line,) = done.stderr.splitlines()
    return line


def test_first_start_on_uvicorn_and_second_on_daphne(new_install, wait_for):
    install = new_install(f"a folder, too long for a socket {'.' * 80}")

    up = install.up()

    check_signs_in(up.url, up)
    assert f"{up.url}/demo/" in up.output
    created = install.ask("create_site", "news.org")
    assert f"{up.url}/embed.js" in created["snippet"]
    check_comments_and_hearts_flow(Newsroom(up.url, created), "p1", wait_for)
    assert "already running" in one_line(install.run("up", f"--port={free_port()}"))
    assert f"Port {up.port} is already" in one_line(new_install().run("up", f"--port={up.port}"))

    family = up.family()
    listening = {
        each.laddr
        for process in family
        for each in process.net_connections()
        if each.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", up.port)}
    for private in (".", "postgres", "redis", "secret_key"):
        assert (install.path / private).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) == 0
    key = (install.path / "secret_key").read_text()

    assert up.stop(signal.SIGINT) == 0
    wait_for(lambda: all(map(is_gone, family)))
    assert "Traceback" not in up.output

    install.environment["HUBBUB_CONNECTIONS_PER_ADDRESS"] = "2"
    again = install.up("--server=daphne", port=up.port)

    assert "Password" not in again.output
    assert (install.path / "secret_key").read_text() == key
    room = Newsroom(again.url, created)
    assert room.read("p1").headers["Server"] == "daphne"
    assert room.texts("p1") == ["Liftoff!", "What a sight"]
    thread = f"{again.url}/comments/ws?site=news.org&page=p1"
    elsewhere = {"X-Forwarded-For": "203.0.113.9"}
    connect = partial(Socket, thread, additional_headers=elsewhere)
    with closing(connect()), closing(connect()):
        assert connect().close_code() == 4503
    check_comments_and_hearts_flow(room, "p2", wait_for)
    assert again.stop() == 0


def test_taken_port_is_refused_before_anything_is_made(new_install):
    install = new_install()
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]

        line = one_line(install.run("up", f"--port={port}"))

    assert line == f"Port {port} is already in use. Choose another with --port."
    assert not (install.path / "postgres").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "sqlite:///comments.db"),
        ("DATABASE_URL", "postgres:///hubbub?host={folder}"),
        ("REDIS_URL", "localhost"),
        ("HUBBUB_PUBLIC_URL", "comments.example"),
        ("HUBBUB_PUBLIC_URL", "https://comments.example:https"),
        ("HUBBUB_HEARTS_PER_ADDRESS", "many"),
        ("HUBBUB_LOG_LEVEL", "loud"),
        ("HUBBUB_SIGNUP", "maybe"),
        ("EMAIL_URL", "mail.example"),
        ("HUBBUB_DATA_DIR", "/dev/null/data"),
    ],
)
def test_bad_setting_is_named_in_one_line(new_install, tmp_path, name, value):
    done = new_install().run("create_site", "news.org", **{name: value.format(folder=tmp_path)})

    assert name in one_line(done)


@pytest.mark.parametrize("flag", ["--port=http", "--workers=0", "--colour"])
def test_bad_flag_is_named_in_one_line(new_install, flag):
    assert flag.partition("=")[0] in one_line(new_install().run("up", flag))


def test_variables_are_read_as_typed(new_install):
    key = "$tarts like a shell variable, and is not one"
    install = new_install(HUBBUB_SECRET_KEY=key, HUBBUB_SIGNUP="Yes ", HUBBUB_LOG_LEVEL="")

    lines = install.run("diffsettings").stdout.splitlines()

    assert {f"SECRET_KEY = {key!r}", "SIGNUP_ENABLED = True  ###"} <= set(lines)


def test_deployment_check_is_clean_behind_tls(new_install):
    install = new_install(HUBBUB_PUBLIC_URL="https://comments.example")

    done = install.run("check", "--deploy", "--fail-level=WARNING")

    assert done.returncode == 0, done.stderr
