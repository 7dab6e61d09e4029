"""Deadlines, cancellation, overload and drain: what happens, not how fast."""

import signal

import grpc
import pytest
from api import PATIENCE, Client, Failure, failure, health_name
from harness import wait_until

# One worker, and memory for one of these jobs at a time.
NARROW = ("--workers=1", "--memory=12MiB", "--max_argon2_work=99999999999")


def login(passes):
    stored = f"$argon2id$v=19$m=8192,t={passes},p=1$c2FsdHNhbHRzYWx0$" + "A" * 43
    return {"password": "x", "hash": stored}


def occupy(daemon):
    """Starts a call that would run for hours."""
    call = daemon.client.start("Verify", timeout=None, **login(10_000_000))
    wait_for_jobs(daemon, running=1)
    return call


def wait_for_jobs(daemon, running, queued=0):
    def counts():
        status = daemon.client.GetStatus()
        return status.running_jobs, status.queued_jobs

    wait_until(lambda: counts() == (running, queued), "the pool's jobs")


def assert_retryable(refusal, reason):
    assert refusal.kind == ("UNAVAILABLE", reason)
    assert int(refusal.trailers["grpc-retry-pushback-ms"]) > 0


def verifies(daemon, outcome):
    metrics = daemon.metrics()
    return metrics.value("saltern_calls_total", method="Verify", outcome=outcome)


def test_cancelling_frees_the_worker_and_its_memory(start_daemon):
    daemon = start_daemon(*NARROW)
    occupy(daemon).cancel()
    wait_for_jobs(daemon, running=0)
    assert daemon.client.GetStatus().memory_used_bytes == 0
    wait_until(lambda: verifies(daemon, "cancelled") == 1)


def test_closing_the_connection_frees_the_worker(start_daemon):
    daemon = start_daemon(*NARROW)
    with Client(daemon.address) as other:
        call = other.start("Verify", timeout=None, **login(10_000_000))
        wait_for_jobs(daemon, running=1)
    wait_for_jobs(daemon, running=0)
    assert call.done()


def test_work_that_cannot_meet_its_deadline_takes_no_worker(start_daemon):
    daemon = start_daemon(*NARROW)
    refusal = failure(daemon.client.Verify, timeout=5, **login(10_000_000))
    assert_retryable(refusal, "OVERLOADED")


def test_a_call_with_no_deadline_does_not_wait_for_ever(start_daemon):
    daemon = start_daemon(*NARROW, "--max_queue_time=50ms")
    blocker = occupy(daemon)
    refusal = failure(daemon.client.Verify, timeout=None, **login(1))
    assert_retryable(refusal, "OVERLOADED")
    blocker.cancel()


def test_calls_over_the_stream_limit_wait_in_their_client(start_daemon):
    daemon = start_daemon("--max_streams=2", "--failure_floor=10s")
    assert daemon.client.health() == "SERVING"
    calls = [daemon.client.start("Verify", password="x") for _ in range(4)]
    wait_until(lambda: daemon.metrics().value("saltern_held_calls") == 2)
    assert failure(daemon.client.Hash, 0.2, password="x").code == "DEADLINE_EXCEEDED"
    assert daemon.metrics().value("saltern_held_calls") == 2
    assert not any(call.done() for call in calls)
    daemon.kill()  # A drain would wait out the floor.


def test_overload_refuses_calls_but_never_probes(start_daemon):
    daemon = start_daemon(*NARROW, "--max_queued=2", "--health_listen=127.0.0.1:0")
    blocker = occupy(daemon)
    burst = [daemon.client.start("Verify", **login(1)) for _ in range(200)]
    wait_until(lambda: sum(call.done() for call in burst) >= 198, "refusals")
    with Client(daemon.health_address) as probe:
        assert probe.health() == daemon.client.health() == "SERVING"

    blocker.cancel()
    refused = [call.exception() for call in burst if call.exception()]
    assert len(refused) >= 198
    for error in refused:
        assert_retryable(Failure(error), "OVERLOADED")
    total = daemon.metrics().value("saltern_refusals_total", reason="overloaded")
    assert total == len(refused)
    wait_for_jobs(daemon, running=0)
    assert daemon.client.Hash(password="x").hash


def test_clients_can_retry_a_refusal(start_daemon):
    """They would not if the server sent headers before its trailers."""
    daemon = start_daemon(*NARROW)
    policy = """{"methodConfig": [{"name": [{}], "retryPolicy": {
        "maxAttempts": 3, "initialBackoff": "0.01s", "maxBackoff": "0.01s",
        "backoffMultiplier": 1, "retryableStatusCodes": ["UNAVAILABLE"]}}]}"""
    with Client(daemon.address, options=[("grpc.service_config", policy)]) as client:
        assert failure(client.Verify, **login(10_000_000)).reason == "OVERLOADED"
    assert verifies(daemon, "unavailable") == 3


def test_primitives_hold_bounded_memory_and_give_it_back(start_daemon):
    limits = ["--max_message_memory=4MiB", "--max_derive_argon2_work=99999999999"]
    daemon = start_daemon(*NARROW, *limits, "--max_queue_time=400h")
    endless = {"variant": 3, "memory_kib": 8192, "passes": 100_000, "lanes": 1}
    request = {"salt": b"saltsalt", "length": 65536, "argon2": endless}
    calls = [daemon.client.start("DeriveKey", None, **request) for _ in range(40)]
    wait_until(lambda: sum(call.done() for call in calls) >= 8)
    refusal = next(Failure(call.exception()) for call in calls if call.done())
    assert_retryable(refusal, "OVERLOADED")
    assert "--max_message_memory" in refusal.message

    for call in calls:
        call.cancel()
    wait_for_jobs(daemon, running=0)
    endless["passes"] = 1
    assert len(daemon.client.DeriveKey(**request).key) == 65536


def test_a_drain_finishes_accepted_calls_and_refuses_others(start_daemon):
    daemon = start_daemon("--failure_floor=1500ms", "--health_listen=127.0.0.1:0")
    client = daemon.client
    watch = client.Watch()
    assert health_name(next(watch)) == "SERVING"
    accepted = [client.start("Verify", password="x") for _ in range(5)]
    wait_until(lambda: daemon.metrics().value("saltern_held_calls") == 5)

    daemon.process.terminate()
    assert health_name(next(watch)) == "NOT_SERVING"
    daemon.wait_for_log("refusing new calls")
    # Refused at first; after the GOAWAY there is nothing to connect to.
    refusals = {("UNAVAILABLE", "DRAINING"), ("UNAVAILABLE", None)}
    assert failure(client.Hash, password="x").kind in refusals
    with Client(daemon.health_address) as probe:
        assert probe.health() == "NOT_SERVING"
    assert [call.result().match for call in accepted] == [False] * 5
    assert daemon.process.wait(PATIENCE) == 0


def test_calls_are_served_during_the_drain_delay(start_daemon):
    daemon = start_daemon("--drain_delay=1h")
    daemon.process.send_signal(signal.SIGINT)
    daemon.wait_for_log("draining")
    assert daemon.client.health() == "NOT_SERVING"
    assert daemon.client.Hash(password="x").hash


@pytest.mark.parametrize("impatient", [False, True])
def test_a_timeout_or_a_second_signal_ends_a_drain(start_daemon, impatient):
    daemon = start_daemon(*NARROW, f"--drain_timeout={'1h' if impatient else '10ms'}")
    call = occupy(daemon)
    daemon.process.terminate()
    if impatient:
        daemon.wait_for_log("refusing new calls")
        daemon.process.terminate()
    assert daemon.process.wait(PATIENCE) == 0
    assert isinstance(call.exception(), grpc.RpcError)


def test_sighup_does_not_stop_the_server(start_daemon):
    daemon = start_daemon()
    daemon.process.send_signal(signal.SIGHUP)
    assert daemon.client.Hash(password="x").hash
    assert daemon.client.health() == "SERVING"
