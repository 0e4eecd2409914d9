import shutil
from contextlib import contextmanager
from subprocess import PIPE

import pytest
import requests
from helpers import EXAMPLES, OUTSIDE, build_kb, generated_pages, start, wait_until, wiki_kb
from hypothesis import HealthCheck, settings

from denota import Linker

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps the tests out of the user's own folders."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DENOTA_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def example_kb(tmp_path_factory):
    return build_kb([EXAMPLES / "wiki.xml"], tmp_path_factory.mktemp("example") / "kb")


@pytest.fixture
def kb(tmp_path, example_kb):
    """The folder of a copy that a test may change."""
    return shutil.copytree(example_kb.folder, tmp_path / "kb")


@pytest.fixture(scope="session")
def wiki(example_kb):
    return Linker(example_kb.folder)


@pytest.fixture(scope="session")
def world():
    return Linker()


@pytest.fixture(scope="session")
def gazetteer():
    return Linker("gazetteer")


@pytest.fixture(scope="session")
def generated_kb(tmp_path_factory):
    """Large enough to train on, and with every index."""
    indexes = frozenset({"minhash", "sketches", "topics"})
    return wiki_kb(tmp_path_factory.mktemp("generated"), generated_pages(), indexes=indexes)


@pytest.fixture
def own_home(tmp_path, home, world, monkeypatch):
    """For a test that adds to the default or installs KBs. The cache is shared, so nothing is built again."""
    world.link("Lisbon")
    (tmp_path / "cache").symlink_to(home / "cache")
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path))


@contextmanager
def serving(*arguments):
    """The address of a real server. It must log nothing but that, after what it says of a list's joins."""
    process = start("serve", "--port", 0, *arguments, stderr=PIPE, stdout=PIPE, text=True)
    try:
        said = next(line for line in process.stderr if "joined to another layer" not in line)
        url = said.split()[3].rstrip("/")

        def answers():
            try:
                return requests.get(f"{url}/health").ok
            except requests.ConnectionError:
                return False

        wait_until(answers)
        yield url
    finally:
        process.terminate()
    assert process.communicate() == ("", "")


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )


@pytest.fixture
def open_page(browser):
    """Requests to other hosts are recorded in `page.outside`, and never sent."""
    troubles, pages = [], []

    def opened(address, **options):
        pages.append(page := browser.new_page(**options))
        page.outside = []
        # Recorded on the event that `expect_request` waits for. A route's handler runs later.
        page.on("request", lambda request: OUTSIDE.match(request.url) and page.outside.append(request))
        page.route(OUTSIDE, lambda route: route.abort())
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: troubles.append(dialog))
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert troubles == []
