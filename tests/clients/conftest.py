"""Run these through client/check, which installs what they need."""

import contextlib
import tempfile
from pathlib import Path

import pytest
from driver import CLIENTS, Driver, driver_command
from harness import Daemon
from scripted_server import ScriptedServer


@pytest.fixture(scope="session", params=CLIENTS)
def program(request, tmp_path_factory):
    return driver_command(request.param, tmp_path_factory.mktemp("driver"))


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def connect(program, cleanup):
    """Makes a client, once for each language."""

    def connect(address, timeout_ms=20_000, tls=(), env=None):
        driver = Driver([*program, address, str(timeout_ms), *tls], env)
        cleanup.callback(driver.close)
        return driver

    return connect


@pytest.fixture
def scripted(cleanup):
    def scripted():
        server = ScriptedServer()
        cleanup.callback(server.stop)
        return server

    return scripted


@pytest.fixture
def start_daemon(cleanup, tmp_path_factory):
    return lambda *flags: cleanup.enter_context(
        Daemon(tmp_path_factory.mktemp("daemon"), *flags)
    )


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon"), "--failure_floor=0") as shared:
        yield shared


@pytest.fixture
def short_path(cleanup):
    """A folder whose path is short enough for a Unix socket."""
    return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="saltern")))
