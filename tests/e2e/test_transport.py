"""What the server relies on gRPC to do, in whichever release it is built on."""

import contextlib
import os
import re
import time
from pathlib import Path

import grpc
import http2
import pytest
from api import Client, failure, health_name
from certificates import Authority
from harness import wait_until
from http2 import DATA, HEADERS

HASH = "/saltern.v1.PasswordService/Hash"
REQUEST = http2.message(b"\x0a\x01x")
ANSWER = [HEADERS, DATA, HEADERS]


# The first is Go's longest time.Duration, and the last the protocol's longest.
@pytest.mark.parametrize("timeout", ["2562047H", "5000000H", "99999999H"])
def test_a_deadline_centuries_away_has_not_passed(daemon, timeout):
    with http2.Connection(daemon.address) as connection:
        reply = connection.call(HASH, REQUEST, {"grpc-timeout": timeout})
    assert reply == ANSWER


@pytest.mark.parametrize("data", [b"", REQUEST[:-1]], ids=["missing", "cut"])
def test_half_a_request_is_refused_in_trailers_alone(daemon, data):
    with http2.Connection(daemon.address) as connection:
        assert connection.call(HASH, data) == [HEADERS]


def test_idle_connections_leave_memory_for_calls(start_daemon):
    """Each counts against gRPC's quota, which 4 MiB would fill at about 110."""
    daemon = start_daemon("--max_message_memory=4MiB", "--max_connections=300")
    with contextlib.ExitStack() as stack:
        for _ in range(299):
            connection = stack.enter_context(http2.Connection(daemon.address))
            assert connection.call(HASH, REQUEST) == ANSWER
        assert daemon.client.Hash(password="x").hash


def test_held_calls_leave_memory_for_others(start_daemon):
    """They count against the quota too, which 4 MiB would fill at about 250."""
    limits = ["--max_message_memory=4MiB", "--max_held=400", "--failure_floor=10s"]
    daemon = start_daemon(*limits)
    held = [daemon.client.start("Verify", password="x") for _ in range(400)]
    wait_until(
        lambda: (
            any(call.done() for call in held)
            or daemon.metrics().value("saltern_held_calls") == 400
        )
    )
    assert not any(call.done() and call.exception() for call in held)
    assert daemon.client.Hash(password="x").hash
    daemon.kill()  # A drain would wait out the floor.


@pytest.mark.parametrize(("tls", "most"), [(False, 512), (True, 341)])
def test_the_default_connection_limit_follows_the_memory(
    start_daemon, tmp_path, tls, most
):
    flags = Authority().server_flags(tmp_path) if tls else []
    daemon = start_daemon("--max_message_memory=32MiB", *flags)
    assert int(re.search(r"max_connections=(\d+)", daemon.log)[1]) == most


def test_a_watch_of_an_unknown_service_says_so_and_stays_open(client):
    watch = client.Watch(service="saltern.v1.NoSuchService")
    assert health_name(next(watch)) == "SERVICE_UNKNOWN"
    assert watch.cancel()


def test_old_connections_are_replaced_without_losing_a_call(start_daemon):
    client = start_daemon("--max_connection_age=200ms", "--failure_floor=600ms").client
    states = []
    assert client.health() == "SERVING"
    client.channel.subscribe(states.append)
    assert not client.Verify(password="outlives its connection").match
    wait_until(lambda: grpc.ChannelConnectivity.IDLE in states, "a disconnection")
    client.channel.unsubscribe(states.append)
    assert client.Hash(password="x").hash


def test_compressed_requests_are_refused(daemon):
    gzip = ("grpc.default_compression_algorithm", grpc.Compression.Gzip.value)
    with Client(daemon.address, options=[gzip]) as client:
        assert failure(client.Hash, password="x" * 4000).code == "UNIMPLEMENTED"


def test_a_quiet_server_always_has_a_thread_listening(start_daemon):
    pollers = []
    for thread in Path(f"/proc/{start_daemon().process.pid}/task").iterdir():
        with contextlib.suppress(OSError):  # Other threads come and go.
            if (thread / "comm").read_text() == "nexting_thread\n":
                pollers.append(thread)
    if not pollers or os.geteuid() != 0:
        pytest.skip("this gRPC has no threads that nap, or only root can see them")
    # Left alone, they would all nap for a tenth of every second.
    for _ in range(250):
        waits = [(thread / "wchan").read_text() for thread in pollers]
        assert not all("nanosleep" in wait for wait in waits)
        time.sleep(0.01)
