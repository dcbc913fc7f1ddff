import random
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import flask
import pytest
from werkzeug.serving import make_server

import taoci
from taoci_cli.review.app import create_app
from taoci_cli.review.glossaries import Glossaries
from taoci_cli.review.loader import Loader, ProgressRelay
from taoci_cli.review.view import Scope

SAMPLE = Path(__file__).parents[2] / "samples" / "island.txt"


@pytest.fixture(scope="session")
def scored_sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "island.idx"
    with taoci.Index(path, create=True) as index:
        index.add_files([SAMPLE])
        index.score()
    return path


@pytest.fixture
def store(scored_sample, tmp_path):
    """An index of the sample that the test may change."""
    return Path(shutil.copytree(scored_sample, tmp_path / "island.idx"))


@pytest.fixture(scope="session")
def scored_months(tmp_path_factory):
    path, lines = tmp_path_factory.mktemp("review") / "months.idx", SAMPLE.read_text("utf-8").splitlines()
    pick = random.Random(0).choice
    with taoci.Index(path, create=True) as index:
        index.add_texts(lines * 2, batch="2024-01")
        for month, uses in ((2, 0), (3, 10), (4, 40)):
            added = [f"{pick('我你他买看有')}霓砂瓶{pick('很都也和在被')}。" for _ in range(uses)]
            index.add_texts([*lines[month - 2 :: 3], *added], batch=f"2024-0{month}")
        index.score()
    return path


@pytest.fixture
def dated(scored_months, tmp_path):
    """An index of four months. A word comes in the third, and is common in the fourth."""
    return Path(shutil.copytree(scored_months, tmp_path / "months.idx"))


class Server:
    """`taoci review` in a process of its own."""

    def __init__(self, *arguments, program=("-m", "taoci_cli")):
        command = [sys.executable, *program, "review", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:")
        self.root, _, self.token = self.address.partition("#token=")
        self.port = int(self.root.rstrip("/").rpartition(":")[2])

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.communicate(timeout=30)
        return self.process.returncode


@pytest.fixture
def serve():
    servers = []

    def start(store, *options, port=0, **process):
        servers.append(Server(store, "--port", port, *options, **process))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture
def index(store):
    with taoci.Index(store) as opened:
        yield opened


@pytest.fixture
def make_app():
    """The page's application as `taoci review` makes it, in this process. Its token is "secret"."""
    with ExitStack() as exits:

        def make(store, new=False, known=(), min_count=None, edges=None, memory="1G"):
            relay = ProgressRelay()
            index = exits.enter_context(taoci.Index(store, progress=relay, memory=memory))
            loader = exits.enter_context(closing(Loader(index, relay, Scope(min_count=min_count), edges)))
            return create_app(loader, Glossaries(store, known), {"new": new, "min_count": min_count}, "secret")

        yield make


class Site:
    """An application served by a thread, which starts far sooner than a process. Its paths can be made to fail."""

    def __init__(self, app):
        self.failing = set()
        app.before_request(lambda: flask.abort(500) if flask.request.path in self.failing else None)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.root = f"http://127.0.0.1:{self.server.port}/"
        self.address = f"{self.root}#token=secret"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()


@pytest.fixture
def site(make_app):
    sites = []

    def start(store, **options):
        sites.append(Site(make_app(store, **options)))
        return sites[-1]

    yield start
    for each in sites:
        each.server.shutdown()


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    pytest.importorskip("selenium", reason="no Selenium to drive a browser")
    from review.browsers import Browser

    with closing(Browser(request.param, tmp_path_factory.mktemp("downloads"))) as started:
        yield started


@pytest.fixture
def visit(browser, site, serve):
    """Open a server's page in a tab. The test fails if a page throws."""
    yield browser.visit
    assert not browser.clear()


@pytest.fixture
def page(visit, site, store):
    return visit(site(store))
