"""Flags, and failures to start."""

import json
import re
import socket
from pathlib import Path

import pytest
from api import ROOT
from harness import CHEAP_POLICY, assert_fails_in_one_line, run_salternd


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--no_such_flag", "no_such_flag"),
        ("serve", "unknown command"),
        ("audit table.txt", "table.txt"),
        ("--flagfile=missing.flags", "missing.flags: No such file"),
        ("--policy=md5", "--policy=md5"),
        ("--policy=argon2id:m=131072,t=1,p=1", "--memory"),
        ("--policy=bcrypt:cost=20", "--max_bcrypt_cost"),
        ("--isa=mmx", "portable"),
        ("--workers=0", "--workers"),
        ("--memory=lots", "--memory"),
        ("--memory=15TiB", "--memory"),
        ("--pin=maybe", "auto, on, off"),
        ("--max_request_size=10", "--max_request_size"),
        ("--max_request_size=10XB", "256KiB"),
        ("--failure_floor=-1s", "--failure_floor"),
        ("--drain_delay=5", "drain_delay"),
        ("--log_format=xml", "text, json"),
        ("--listen=", "--listen"),
        ("--listen=127.0.0.1", "HOST:PORT"),
        ("--listen=127.0.0.1:65536", "HOST:PORT"),
        ("--listen=0.0.0.0:0", "--allow_plaintext"),
        ("--listen=127.0.0.1:0,:0", "--allow_plaintext"),
        ("--listen=unix:missing/s.sock", "No such file"),
        ("--listen=unix:" + "x" * 200, "107"),
        ("--metrics_listen=unix:s.sock", "--metrics_listen"),
        ("--tls_cert=tls.crt --tls_key=tls.key", "--tls_client_ca"),
        ("--keyring=missing.keys", "missing.keys"),
        ("--require_sealed", "--keyring"),
    ],
)
def test_a_bad_flag_stops_start_up(flags, cause):
    assert_fails_in_one_line(flags.split(), cause)


@pytest.mark.parametrize("flag", ["--listen", "--metrics_listen", "--health_listen"])
def test_a_busy_port_stops_start_up(daemon, flag):
    assert_fails_in_one_line(
        [f"{flag}={daemon.address}"], f"{daemon.address}: Address already in use"
    )


def test_one_port_for_two_listeners_stops_start_up():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    flags = [f"--listen={address}", f"--health_listen={address}"]
    assert_fails_in_one_line(flags, f"cannot listen on {address}")


def test_a_failure_is_json_in_a_json_log():
    entry = json.loads(run_salternd("--log_format=json", '--policy="\n').stderr)
    assert entry["level"] == "error"
    assert entry["message"].startswith('--policy="\n')


def test_a_flag_file_is_read_as_editors_save_it(start_daemon, tmp_path):
    flags = tmp_path / "flags"
    flags.write_bytes(
        b"\xef\xbb\xbf--policy=bcrypt:cost=4 \r\n\r\n# Sizes\r\n  --workers=3\r\n"
        b"--memory 1.5 MiB\r\n--max_request_size = 16k"
    )
    status = start_daemon("--flagfile", flags, "--workers=1").client.GetStatus()
    assert (status.policy, status.workers) == ("bcrypt:cost=4", 1)
    assert (status.memory_bytes, status.max_request_bytes) == (1536 << 10, 16 << 10)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_comment_in_a_flag_file_runs_from_a_word_to_the_lines_end(tmp_path, newline):
    (tmp_path / "a#b").write_text(f"# Keys{newline}--key_id=first{newline}")
    (tmp_path / "flags").write_text(f"--flagfile={tmp_path}/a#b\t# More{newline}")
    result = run_salternd("keygen", f"--flagfile={tmp_path}/flags")
    assert result.stdout.startswith("first ")


def test_a_flag_file_that_names_itself_is_refused(tmp_path):
    flags = tmp_path / "flags"
    flags.write_text(f"--flagfile={flags}")
    assert_fails_in_one_line([f"--flagfile={flags}"], "cycle")


def test_status_and_log_report_what_was_chosen(daemon):
    status = daemon.client.GetStatus()
    assert run_salternd("--version").stdout == f"salternd {status.version}\n"
    assert (status.policy, status.workers) == (CHEAP_POLICY, 2)
    assert status.memory_bytes == status.largest_job_bytes == 64 << 20
    assert len(status.kernels) > 5
    for kernel in status.kernels:
        assert f"kernel {kernel.name}: alone={kernel.alone} " in daemon.log


def test_help_and_the_manual_list_the_same_flags():
    result = run_salternd("--help")
    assert result.returncode == 0
    flags = set(re.findall(r"^  (--\w+)=", result.stdout, re.MULTILINE))
    manual = (ROOT / "docs/configuration.md").read_text()
    assert flags == set(re.findall(r"^\| `(--\w+)`", manual, re.MULTILINE))


def test_core_dumps_are_off(daemon):
    limits = Path(f"/proc/{daemon.process.pid}/limits").read_text()
    assert re.search(r"Max core file size +0 +0 ", limits)
