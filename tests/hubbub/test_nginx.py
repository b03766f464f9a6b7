"""deploy/nginx.conf with TLS and the prefix /talk/, before three nodes and two Redis servers."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import redis

from benchmarks.harness import ROOT, free_port
from launcher.binaries import get_program
from launcher.folder import DataFolder
from launcher.service_manager import running
from launcher.services import Postgres, Redis
from tests.cast import as_object
from tests.hubbub.installs import Install
from tests.hubbub.visitors import Newsroom, Visitor, check_signs_in, insist

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
PROXY = "127.0.0.9"
MAIN = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; proxy_bind {proxy};
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    {site}
}}
"""

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


def write_configuration(folder, port, web, connections):
    """Make the edits that the file's own comments ask for."""
    site = (ROOT / "deploy" / "nginx.conf").read_text()
    servers = iter(
        " ".join(f"server 127.0.0.1:{node.port};" for node in nodes) for nodes in (web, connections)
    )
    site = re.sub("server 127.0.0.1:8000;", lambda _: next(servers), site)
    for old, new in {
        "# hash ": "hash ",
        "location / {": "location /talk/ {",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/letsencrypt/live/comments.example/": "",
    }.items():
        assert old in site
        site = site.replace(old, new)
    (folder / "nginx.conf").write_text(MAIN.format(proxy=PROXY, site=site))
    request = (
        "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run([get_program("openssl"), *request.split()], cwd=folder, check=True)


@pytest.fixture(scope="module")
def cluster(new_shared_install, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    url = f"https://127.0.0.1:{port}/talk"
    first, second = DataFolder(folder / "first"), DataFolder(folder / "second")
    redis_urls = [Redis(first).url, Redis(second).url]
    shared = {
        "DATABASE_URL": Postgres(first).url,
        "REDIS_URL": ",".join(redis_urls),
        "HUBBUB_PUBLIC_URL": f"{url}/",
        "HUBBUB_SECRET_KEY": "one key that every node of this cluster shares",
        "HUBBUB_TRUSTED_PROXIES": PROXY,
    }
    with ExitStack() as stack:
        stack.enter_context(running([Postgres(first), Redis(first)]))
        stack.enter_context(running([Redis(second)]))
        roles = [["web"], ["connections"], ["connections"], ["worker", "beat"]]
        installs = [new_shared_install(**shared) for _ in roles]
        nodes = []
        for install, names in zip(installs, roles, strict=True):
            stack.callback(install.close)
            nodes.append(install.launch("--no-demo", *(f"--role={name}" for name in names)))
        web, *connections, _ = [node.wait_until_ready() for node in nodes]

        write_configuration(folder, port, [web], connections)
        command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        created = installs[0].ask("create_site", "news.org")
        room = Newsroom(url, created)
        insist(lambda: room.anon.get("/healthz"))
        yield SimpleNamespace(
            url=url,
            room=room,
            created=created,
            web=web,
            connections=connections,
            redis_urls=redis_urls,
            database=Install(first.path),
        )


def test_every_generated_url_keeps_the_prefix(cluster):
    room, ana, parent = cluster.room, cluster.room.sign_in(), None
    for level in range(7):
        parent = as_object(room.send(ana, f"Level {level}", "deep", parent)).id

    more = as_object(room.read("deep")).comments[-1].more
    assert more.startswith("/talk/")
    assert room.anon.get(room.anon.base_url.join(more)).status_code == 200
    assert f"{cluster.url}/embed.js" in cluster.created["snippet"]
    assert room.anon.get("/api/schema").json()["servers"] == [{"url": cluster.url}]
    live = room.start_video().replace("videos", "live")
    for path in ("/", "/admin", "/api/docs", live):
        page = room.anon.get(path, follow_redirects=True)
        links = re.findall(r'(?:href|src|action)="((?:/|https://127)[^"]*)"', page.text)
        assert (page.status_code, bool(links)) == (200, True)
        for link in map(page.url.join, links):
            assert str(link).startswith(f"{cluster.url}/"), (path, link)
            assert room.anon.get(link, follow_redirects=True).status_code == 200, (path, link)


def test_admin_signs_in_over_tls(cluster):
    check_signs_in(cluster.url, cluster.web)


def test_forwarded_address_is_believed_from_the_proxy_only(cluster):
    room = cluster.room
    comment = as_object(room.send(room.sign_in(), "Vote for me", "votes"))

    def guest_votes(url, address, claims):
        guest = Visitor(url, address, headers={"X-Forwarded-For": claims})
        session = as_object(guest.post("/sessions", json={"site": room.name, "name": "Gus"}))
        headers = {"Authorization": f"Bearer {session.token}"}
        guest.put(f"/comments/{comment.id}/vote", json={"value": 1}, headers=headers)
        return cluster.database.sql("SELECT score FROM comments_comment WHERE id = %s", comment.id)

    # Guests get one vote for each address.
    assert guest_votes(cluster.url, "127.0.0.2", claims="192.0.2.1") == [(1,)]
    assert guest_votes(cluster.url, "127.0.0.3", claims="192.0.2.1") == [(2,)]
    assert guest_votes(cluster.url, "127.0.0.3", claims="192.0.2.2") == [(2,)]
    assert guest_votes(cluster.web.url, "127.0.0.3", claims="192.0.2.3") == [(2,)]


def test_videos_spread_over_both_redis_servers_and_reach_every_node(cluster, wait_for):
    room, ana = cluster.room, cluster.room.sign_in()
    videos = [room.start_video() for _ in range(16)]
    urls = [cluster.url, cluster.web.url, *(node.url for node in cluster.connections)]

    with ExitStack() as stack:
        feeds = {
            video: [stack.enter_context(room.watch(video, url)) for url in urls] for video in videos
        }
        for video in videos:
            assert ana.post(f"{video}/comments", json={"text": f"On {video}"}).status_code == 201
            assert ana.post(f"{video}/hearts").status_code == 202

        for video, seen in feeds.items():
            wait_for(lambda: all((s.texts, s.hearts) == ([f"On {video}"], 1) for s in seen))  # noqa: B023
        channels = [str(redis.from_url(url).pubsub_channels()) for url in cluster.redis_urls]
    homes = [[video.removeprefix("/videos/") in each for each in channels] for video in videos]
    assert set(map(tuple, homes)) == {(True, False), (False, True)}


def test_restarting_the_posting_side_drops_no_viewer(cluster, wait_for):
    room, ana, video = cluster.room, cluster.room.sign_in(), cluster.room.start_video()

    with room.watch(video) as seen, room.anon.stream("GET", f"{video}/comments/stream") as events:
        assert cluster.web.stop() == 0
        cluster.web.install.up("--role=web", port=cluster.web.port)
        assert ana.post(f"{video}/comments", json={"text": "Still with us?"}).status_code == 201

        assert any("Still with us?" in line for line in events.iter_lines())
        wait_for(lambda: seen.texts == ["Still with us?"])
