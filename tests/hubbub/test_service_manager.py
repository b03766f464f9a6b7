import signal

import redis

from launcher.folder import DataFolder
from launcher.service_manager import running
from launcher.services import Redis
from tests.hubbub.installs import Install, is_gone, send


def test_service_runs_until_its_last_user_leaves(tmp_path):
    service = Redis(DataFolder(tmp_path))
    first, second = running([service]), running([service])

    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert service.is_ready()

    assert not service.is_ready()


def test_redis_survives_a_clean_stop_but_no_old_snapshot_follows_a_crash(tmp_path, wait_for):
    service, install = Redis(DataFolder(tmp_path)), Install(tmp_path)

    with running([service]):
        redis.from_url(service.url).rpush("celery", "an import")
    with running([service]):
        assert redis.from_url(service.url).lpop("celery") == b"an import"
        processes = [install.service("keeper"), install.service("redis")]
        send(processes, signal.SIGKILL)
        wait_for(lambda: all(map(is_gone, processes)))
    with running([service]):
        assert redis.from_url(service.url).llen("celery") == 0
