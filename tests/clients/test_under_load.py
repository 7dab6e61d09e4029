"""Restarts, crashes and rotations fail no call."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from certificates import Authority
from driver import write_tls
from harness import replace_file, run_salternd, wait_until

CALLERS = 24
MAX_LOGINS_EACH = 1000
PAUSE_SECONDS = 0.02

# Held mismatches keep a draining replica refusing for a while, as real ones do.
SLOW_FAILURES = "--failure_floor=500ms"


class Load:
    """Callers that log in as applications do, some with the wrong password."""

    def __init__(self, client):
        self._client = client
        self._stop = threading.Event()
        self._failures = []
        self.rows = [client.hash(f"pw{user}") for user in range(CALLERS)]

    def __enter__(self):
        self._pool = ThreadPoolExecutor(CALLERS)
        self._callers = [self._pool.submit(self._log_in, n) for n in range(CALLERS)]
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._pool.shutdown()
        assert all(0 < caller.result() < MAX_LOGINS_EACH for caller in self._callers)
        assert self._failures == []

    @property
    def good_rows(self):
        return self.rows[4:]

    def _log_in(self, user):
        password, expected = ("no", "mismatch") if user < 4 else (f"pw{user}", "match")
        for logins in range(1, MAX_LOGINS_EACH + 1):
            outcome, value = self._client.call("verify", password, self.rows[user])
            if outcome != expected:
                self._failures.append((outcome, value))
            elif value:
                self.rows[user] = value
            if self._stop.wait(PAUSE_SECONDS):
                break
        return logins


def wait_for_traffic(daemon):
    def calls():
        return daemon.metrics().value("saltern_calls_total", method="Verify")

    before = calls()
    wait_until(lambda: calls() > before + CALLERS, "calls to arrive")


def addresses(*daemons):
    return "ipv4:" + ",".join(daemon.address for daemon in daemons)


def test_restarting_or_killing_a_replica_fails_no_call(connect, start_daemon):
    first, second = start_daemon(SLOW_FAILURES), start_daemon(SLOW_FAILURES)
    with Load(connect(addresses(first, second))):
        wait_for_traffic(first)
        wait_for_traffic(second)
        first.process.send_signal(signal.SIGTERM)
        assert first.process.wait(timeout=30) == 0
        first = start_daemon(SLOW_FAILURES, f"--listen={first.address}")
        wait_for_traffic(first)
        second.kill()
        wait_for_traffic(first)


def test_rotating_the_keyring_fails_no_call(connect, start_daemon, tmp_path):
    old, new = (
        run_salternd("keygen", f"--key_id={name}").stdout.strip()
        for name in ("old", "new")
    )
    paths = tmp_path / "first", tmp_path / "second"
    for path in paths:
        path.write_text(old)
    daemons = [start_daemon(f"--keyring={path}") for path in paths]

    def roll_out(lines, ids, sealing):
        for daemon, path in zip(daemons, paths):
            replace_file(path, "\n".join(lines))
            daemon.process.send_signal(signal.SIGHUP)

            def loaded(daemon=daemon):
                status = daemon.client.GetStatus()
                return (set(status.key_ids), status.sealing_key_id) == (ids, sealing)

            wait_until(loaded, "the keyring to load")
            wait_for_traffic(daemon)

    with Load(connect(addresses(*daemons))) as load:
        roll_out([old, f"{new} open-only"], {"old", "new"}, "old")
        roll_out([new, old], {"old", "new"}, "new")
        wait_until(lambda: all("$new$" in row for row in load.good_rows), "reseals")


def test_rotating_every_certificate_fails_no_call(
    connect, start_daemon, tmp_path_factory
):
    """Connections are short, and the old authority ends up trusted by neither end."""
    old, new = Authority(), Authority()
    both = SimpleNamespace(certificate=old.certificate + new.certificate)
    server, client = (tmp_path_factory.mktemp(end) for end in ("server", "client"))
    flags = old.server_flags(server)
    write_tls(server, both, old)
    daemon = start_daemon(*flags, "--max_connection_age=1s")
    tls = [*write_tls(client, both, old), "localhost"]

    with Load(connect(daemon.address, tls=tls)):
        for trusted in both, new:
            write_tls(server, trusted, new)
            write_tls(client, trusted, new)
            # Each end looks at its files within a second, and then must reconnect.
            time.sleep(2.5)
            wait_for_traffic(daemon)
