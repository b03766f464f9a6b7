import re
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from benchmarks.harness import ROOT
from tests.hubbub.visitors import Visitor


def test_wheel_serves_outside_the_checkout(new_install, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    install = new_install(PYTHONPATH=str(tmp_path / "installed"))
    install.program = [sys.executable, "-m", "launcher"]

    up = install.up("--role=web", "--no-demo")

    assert up.children("web")[0].cwd() == str(tmp_path / "installed")
    with Visitor(up.url, follow_redirects=True) as visitor:
        login = visitor.get("/admin/")
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', login.text)
        assert "/static/sites/admin.css" in assets
        for path in ["/", "/embed.js", "/api/docs", *assets]:
            assert visitor.get(path).status_code == 200, path
        assert visitor.get("/demo/").status_code == 404
