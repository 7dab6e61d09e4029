"""Unix sockets, the health listener and reflection."""

import json
import shutil
import socket
import stat
import subprocess

import pytest
from api import Client, failure
from harness import TEST_FLAGS, run_salternd


def refusal_to_listen_at(path):
    result = run_salternd(*TEST_FLAGS, f"--listen=unix:{path}")
    assert result.returncode == 1
    return result.stderr


def test_serves_on_every_address(start_daemon, socket_path):
    odd_path = socket_path.with_name("50%25 off.sock")
    daemon = start_daemon(f"--listen=localhost:0, unix://{socket_path},unix:{odd_path}")
    assert odd_path.is_socket()
    for address in daemon.addresses[:2]:
        with Client(address) as client:
            assert client.Hash(password="x").hash


def test_a_socket_is_for_owner_and_group_and_leaves_nothing(start_daemon, socket_path):
    daemon = start_daemon(f"--listen=unix:{socket_path}")
    assert stat.S_IMODE(socket_path.stat().st_mode) == 0o660
    daemon.stop()
    assert list(socket_path.parent.iterdir()) == []


def test_a_stale_socket_is_replaced(start_daemon, socket_path):
    start_daemon(f"--listen=unix:{socket_path}").kill()
    assert socket_path.is_socket()
    assert start_daemon(f"--listen=unix:{socket_path}").client.health() == "SERVING"


def test_a_live_socket_is_left_alone(start_daemon, socket_path):
    first = start_daemon(f"--listen=unix:{socket_path}")
    assert "already using it" in refusal_to_listen_at(socket_path)
    assert first.client.health() == "SERVING"


def test_another_programs_socket_is_left_alone(socket_path):
    with socket.create_server(str(socket_path), family=socket.AF_UNIX):
        assert "already using it" in refusal_to_listen_at(socket_path)
    assert socket_path.is_socket()


def test_a_file_at_the_sockets_path_is_left_alone(socket_path):
    socket_path.write_text("precious")
    assert "not a socket" in refusal_to_listen_at(socket_path)
    assert socket_path.read_text() == "precious"


def test_the_health_listener_serves_probes_alone(start_daemon):
    with Client(start_daemon("--health_listen=127.0.0.1:0").health_address) as probe:
        assert probe.health() == "SERVING"
        assert probe.health("saltern.v1.PasswordService") == "SERVING"
        assert failure(probe.Hash, password="x").code == "UNIMPLEMENTED"
        assert failure(probe.GetStatus).code == "UNIMPLEMENTED"
        reflect = probe.channel.unary_unary(
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
        )
        assert failure(reflect, b"\x3a\x00").code == "UNIMPLEMENTED"


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="needs grpcurl")
def test_grpcurl_needs_no_protos(daemon):
    def grpcurl(method, **request):
        command = ["grpcurl", "-plaintext", "-d", json.dumps(request)]
        return json.loads(subprocess.check_output([*command, daemon.address, method]))

    stored = grpcurl("saltern.v1.PasswordService/Hash", password="x")["hash"]
    verdict = grpcurl("saltern.v1.PasswordService/Verify", password="x", hash=stored)
    assert verdict == {"match": True}
    assert grpcurl("grpc.health.v1.Health/Check") == {"status": "SERVING"}
