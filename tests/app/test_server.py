"""What the page refuses, and what it leaves behind."""

import http.client
import json
import signal
import stat
from urllib.parse import urlencode, urlsplit

import pytest

from reporter.app.choices import OFFERED, Choices
from reporter.app.draft import safe_name
from reporter.options import PATHS
from tests.app.serving import serving
from tests.data import SAMPLES

pytestmark = pytest.mark.xdist_group("server")


def ask(address, path=None, form=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    connection.request("GET" if form is None else "POST", path or parts.path, form and urlencode(form), headers)
    return connection.getresponse()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app")) as (_, address):
        yield address


def test_it_needs_the_token_its_own_host_and_its_own_origin(address):
    own, draft = urlsplit(address), ask(address).getheader("Location")
    assert own.hostname == "127.0.0.1" and len(own.path) > 30
    assert ask(address, draft).status == ask(address, draft, Host=f"localhost:{own.port}").status == 200
    assert ask(address, draft, {"do": "save"}, Origin=f"http://{own.netloc}").status == 204
    for path in ("/", "/static/app/page.js", draft.replace(own.path, "/"), own.path[:-2] + "/", "/%C3%A9/"):
        assert ask(address, path).status == 403
    assert ask(address, draft, Host=f"other.test:{own.port}").status == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
        assert ask(address, draft, {"do": "save"}, Origin=origin).status == 403


def test_no_request_names_a_place(address):
    draft, there = ask(address).getheader("Location"), str(SAMPLES / "churn.csv")
    assert not set(OFFERED) & {*PATHS, "spark"}
    assert ask(address, draft, {"do": "answer:" + json.dumps([["--theme", there]])}).status == 400
    form = {f"option:{name}": [there] for name in (*PATHS, "spark", "config")}
    form |= {f"use:{there}": ["truth"], "use:a.csv": ["theme"], f"role:a.csv/{there}": ["notes"]}
    assert Choices(("a.csv",), form).request().options == {}


def test_an_upload_over_the_limit_is_refused_unread(address):
    assert ask(address, None, {}, Content_Length=str(3 << 30)).status == 413


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("../../a.csv", "a.csv"),
        ("C:\\x\\予測.csv", "予測.csv"),
        ("-", "_-"),
        ("..", "_"),
        ("nul.csv", "_nul.csv"),
        ("a*:b", "a__b"),
    ],
)
def test_an_upload_stays_in_its_folder(given, stored):
    assert safe_name(given) == stored


@pytest.mark.parametrize("how", ["button", "SIGINT", "SIGTERM", "SIGHUP"])
def test_uploads_are_private_and_go_when_it_stops(tmp_path, how):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background would pass on "ignore"
    with serving(tmp_path) as (app, address):
        ask(address, ask(address).getheader("Location"), {"do": "sample:Customer churn"})
        (folder,) = tmp_path.iterdir()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700 and list(folder.rglob("churn.csv"))
        if how == "button":
            assert b"has stopped" in ask(address, urlsplit(address).path + "stop", {}).read()
        else:
            app.send_signal(getattr(signal, how))
        assert app.wait(30) == 0
    assert list(tmp_path.iterdir()) == []
