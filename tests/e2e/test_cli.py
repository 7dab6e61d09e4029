"""The saltern command: passwords, status, health, usage and transport."""

import json
import os
import pty
import select
import signal
import subprocess
import termios

import argon2
import pytest
from api import PATIENCE
from certificates import Authority
from cli import SALTERN, environment, error, output, saltern
from passlib.hash import pbkdf2_sha256


@pytest.fixture
def stored(client):
    return client.Hash(password="pw").hash


def test_hash_prints_a_line_that_argon2_cffi_verifies(daemon):
    line = output(daemon, "hash", stdin="pä\0ss".encode()).decode()
    assert argon2.PasswordHasher().verify(line.removesuffix("\n"), "pä\0ss")


@pytest.mark.parametrize(
    ("typed", "status"),
    [(typed, 0) for typed in (b"pw", b"pw\n", b"pw\r\n", b"\xef\xbb\xbfpw\r\n")]
    + [(typed, 1) for typed in (b"", b"pw\n\n", b"pw\r", b"pw ", b"pw\nmore")],
)
def test_verify_drops_one_line_ending_and_no_more(daemon, stored, typed, status):
    result = saltern(daemon, "verify", stored, stdin=typed)
    assert result.returncode == status
    assert result.stdout == [b"match\n", b"mismatch\n"][status]


def test_exact_keeps_every_byte(daemon, client):
    stored = client.Hash(password_bytes=b"\xef\xbb\xbf\xff\n").hash
    output(daemon, "verify", "--exact", stored, stdin=b"\xef\xbb\xbf\xff\n")


def test_empty_hash_is_an_unknown_user(daemon):
    assert saltern(daemon, "verify", "", stdin=b"pw").returncode == 1


def test_verify_shows_an_upgrade_unless_told_not_to(daemon):
    old = pbkdf2_sha256.using(rounds=10).hash("pw")
    verdict, upgrade = output(daemon, "verify", old, stdin=b"pw").decode().splitlines()
    assert verdict == "match"
    assert argon2.PasswordHasher().verify(upgrade.removeprefix("upgraded: "), "pw")
    for flag in "--skip_upgrade", "--max_hash_length=40":
        assert output(daemon, "verify", flag, old, stdin=b"pw") == b"match\n"


def test_refusal_exits_2_with_its_reason(daemon, stored):
    assert "HASH_MALFORMED" in error(daemon, "verify", stored[:30], stdin=b"pw")
    assert "4096" in error(daemon, "hash", stdin=b"x" * 4097)
    assert "4096" in error(daemon, "hash", stdin=b"x" * 1_000_000)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "canary",
        "verify",
        "verify --help",
        "verify --version",
        "verify $x canary",
        "hash canary",
        "hash --password=canary",
        "hash --password canary",
        "hash --exact=canary",
        "hash --max_hash_length=-1",
        "hash --max_hash_length",
        "hash --timeout=canary",
        "hash --timeout=0s",
        "hash --tls_ca=",
        "hash --tls_server_name=localhost",
        "health --json",
    ],
)
def test_usage_error_exits_2_and_repeats_no_value(daemon, line):
    assert "canary" not in error(daemon, *line.split())


def test_help_and_version_exit_0(daemon, client):
    assert b"verify HASH" in output(daemon, "--help")
    assert output(daemon, "--version").split()[1].decode() == client.GetStatus().version


def test_output_that_cannot_be_written_is_an_error(daemon):
    with open("/dev/full", "wb") as full:
        result = saltern(daemon, "hash", stdout=full)
    assert result.returncode == 2
    assert b"No space left" in result.stderr


@pytest.mark.parametrize("closing", ["<&-", ">&-"])
def test_closed_standard_stream_is_an_error(daemon, closing):
    result = subprocess.run(
        ["sh", "-c", f'exec "$0" hash {closing}', SALTERN],
        input=b"pw",
        capture_output=True,
        env=environment(daemon),
        timeout=PATIENCE,
        check=False,
    )
    assert result.returncode == 2
    assert b"Bad file descriptor" in result.stderr


def test_status_describes_the_server(daemon, client):
    policy = client.GetStatus().policy
    assert policy in output(daemon, "status").decode()
    assert json.loads(output(daemon, "status", "--json"))["policy"] == policy


def test_health_follows_a_drain(start_daemon):
    daemon = start_daemon("--health_listen=127.0.0.1:0", "--drain_delay=1m")
    assert output(daemon, "health", "--address", daemon.health_address) == b"SERVING\n"
    daemon.process.send_signal(signal.SIGTERM)
    daemon.wait_for_log("draining")
    result = saltern(daemon, "health")
    assert (result.returncode, result.stdout) == (1, b"NOT_SERVING\n")


def test_unix_socket_is_unreachable_until_served(daemon, start_daemon, socket_path):
    address = f"unix:{socket_path}"
    for command in ["health"], ["verify", ""]:
        # It must not wait for the deadline.
        assert address in error(daemon, *command, "--timeout=1h", "--address", address)
    assert output(start_daemon(f"--listen={address}"), "health") == b"SERVING\n"


def test_mutual_tls(start_daemon, tmp_path):
    authority = Authority()
    daemon = start_daemon(*authority.server_flags(tmp_path))
    key, certificate = tmp_path / "client.key", tmp_path / "client.crt"
    for path, content in zip((key, certificate), authority.issue()):
        path.write_bytes(content)
    ca = f"--tls_ca={tmp_path}/ca.crt"
    flags = [ca, f"--tls_cert={certificate}", f"--tls_key={key}"]

    assert output(daemon, "health", *flags) == b"SERVING\n"
    error(daemon, "health")
    error(daemon, "health", ca)
    error(daemon, "health", *flags, "--tls_server_name=other.invalid")
    key.write_bytes(authority.issue().key)
    assert "the certificate's key" in error(daemon, "health", *flags)


class Terminal:
    """`saltern verify`, waiting at its prompt."""

    def __init__(self, daemon, stored):
        self.keyboard, self._tty = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", SALTERN, "verify", stored],
            stdin=self._tty,
            stdout=self._tty,
            stderr=self._tty,
            env=environment(daemon),
        )
        self.read_until(b"Password: ")

    def read_until(self, text):
        screen = b""
        while text not in screen:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], screen
            screen += os.read(self.keyboard, 1024)
        return screen

    def echoes(self):
        return bool(termios.tcgetattr(self._tty)[3] & termios.ECHO)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self._tty)


@pytest.fixture
def terminal(daemon, stored):
    terminal = Terminal(daemon, stored)
    yield terminal
    terminal.close()


def test_prompt_hides_the_password(terminal):
    os.write(terminal.keyboard, b"pw\n")
    assert b"pw" not in terminal.read_until(b"match")
    assert terminal.process.wait(PATIENCE) == 0
    assert terminal.echoes()


@pytest.mark.parametrize(("keys", "status"), [(b"p\x03", -signal.SIGINT), (b"\x04", 2)])
def test_ctrl_c_and_ctrl_d_restore_the_terminal(terminal, keys, status):
    assert not terminal.echoes()
    os.write(terminal.keyboard, keys)
    assert terminal.process.wait(PATIENCE) == status
    assert terminal.echoes()
