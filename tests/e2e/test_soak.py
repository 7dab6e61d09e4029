"""Every kind of call at once, among unruly clients and reloads.

SALTERN_SOAK_SECONDS=900 makes it a long run, which also checks for growth.
"""

import base64
import collections
import concurrent.futures
import itertools
import os
import random
import socket
import struct
import threading
import time
from pathlib import Path

import grpc
import http2
import raw_vectors
from api import Client, Failure, messages
from certificates import Authority
from harness import read_vectors, replace_file, wait_until

SECONDS = float(os.environ.get("SALTERN_SOAK_SECONDS", "4"))
LONG = SECONDS >= 60
STORED = read_vectors("stored-hashes.jsonl")
RAW = [row for row in raw_vectors.ROWS if raw_vectors.memory_bytes(row) <= 16 << 20]
BURST = 24
VERIFY = "/saltern.v1.PasswordService/Verify"
TLS_RELOADED = "reloaded the TLS files"


class Soak:
    def __init__(self, start_daemon, folder, socket_path):
        self.folder = folder
        self.socket_path = socket_path
        self.authority = Authority()
        self.credentials = self.authority.credentials(self.authority.issue())
        self.write_keyring(0)
        self.daemon = start_daemon(
            f"--listen=127.0.0.1:0,unix:{socket_path}",
            f"--keyring={folder}/keyring",
            "--memory=320MiB",
            "--failure_floor=20ms",
            "--max_connection_age=20s",
            "--max_queue_time=10m",
            *self.authority.server_flags(folder),
        )
        with Client(f"unix:{socket_path}") as client:
            self.first_hash = client.Hash(password="right").hash
        self.over = threading.Event()
        self.counts = collections.Counter()

    def write_keyring(self, turn):
        keys = [f"{n} {base64.b64encode(bytes([n]) * 32).decode()}\n" for n in range(3)]
        replace_file(
            self.folder / "keyring", "".join(keys[turn % 3 :] + keys[: turn % 3])
        )

    def connect(self, rng):
        if rng.random() < 0.5:
            return Client(f"unix:{self.socket_path}")
        return Client(self.daemon.address, self.credentials)

    def log_in(self, rng):
        """Bursts of logins, some cancelled, some late and some cut off."""
        with self.connect(rng) as client:
            calls = []
            for row in rng.sample(STORED, rng.randint(1, BURST)):
                password = bytes.fromhex(row["password_hex"])
                timeout = rng.choice([600, 600, 600, rng.uniform(0, 0.1)])
                call = client.start(
                    "Verify", timeout, password_bytes=password, hash=row["stored"]
                )
                calls.append((call, row, password, timeout))
            time.sleep(rng.uniform(0, 0.02))
            if rng.random() < 0.1:
                self.counts["closed channels"] += 1
                return
            for call, *_ in calls:
                if rng.random() < 0.15:
                    self.counts["cancelled"] += call.cancel()
            for call, row, password, timeout in calls:
                self.check_login(client, call, row, password, timeout)

    def check_login(self, client, call, row, password, timeout):
        try:
            reply = call.result()
        except grpc.FutureCancelledError:
            return
        except grpc.RpcError as error:
            assert timeout < 1, Failure(error).message
            assert Failure(error).kind in {
                ("DEADLINE_EXCEEDED", None),
                ("UNAVAILABLE", "OVERLOADED"),
            }
            self.counts["late"] += 1
            return
        assert reply.match == row["match"], row
        assert reply.match or not reply.upgraded_hash
        self.counts["logins"] += 1
        if reply.upgraded_hash:
            assert client.Verify(
                password_bytes=password, hash=reply.upgraded_hash
            ).match
            self.counts["upgrades"] += 1

    def register(self, rng):
        with self.connect(rng) as client:
            password = rng.randbytes(rng.randint(0, 100))
            stored = client.Hash(password_bytes=password).hash
            assert client.Verify(password_bytes=password, hash=stored).match
            assert not client.Verify(password_bytes=password + b"x", hash=stored).match
            self.counts["new hashes"] += 1
        self.over.wait(0.05)

    def use_primitives(self, rng):
        with self.connect(rng) as client:
            raw_vectors.check_rows(client, rng.sample(RAW, 20))
            self.counts["primitives"] += 20

    def dawdle(self, rng):
        """Peers that say nothing, or say it slowly, and then reset."""
        preface = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes(
            [0, 0, 0, 4, 0, 0, 0, 0, 0]
        )
        host, port = self.daemon.address.rsplit(":", 1)
        with (
            socket.create_connection((host, port)) as silent,
            socket.socket(socket.AF_UNIX) as slow,
        ):
            silent.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            slow.connect(str(self.socket_path))
            for byte in preface[: rng.randint(0, len(preface))]:
                slow.sendall(bytes([byte]))
                self.over.wait(rng.uniform(0, 0.1))
        self.counts["slow peers"] += 1

    def trickle(self, rng):
        """A login that arrives in pieces, with a hash from before any reload."""
        password = rng.choice(["right", "wrong"])
        request, response = messages("Verify")
        data = http2.message(
            request(password=password, hash=self.first_hash).SerializeToString()
        )
        with http2.Connection(f"unix:{self.socket_path}") as connection:
            connection.begin(VERIFY)
            while data:
                size = rng.randint(1, 20)
                connection.send(http2.DATA, payload=data[:size], stream=1)
                data = data[size:]
                self.over.wait(rng.uniform(0, 0.1))
            assert http2.DATA in connection.finish()
        assert response.FromString(connection.body[5:]).match == (password == "right")
        self.counts["slow logins"] += 1

    def vanish(self, rng):
        """A peer that goes without a word, during its request or after it."""
        request, _ = messages("Verify")
        stored = rng.choice(STORED)["stored"]
        data = http2.message(request(password="x", hash=stored).SerializeToString())
        with http2.Connection(f"unix:{self.socket_path}") as connection:
            connection.begin(VERIFY)
            if rng.random() < 0.5:
                connection.send(http2.DATA, http2.END_STREAM, data, stream=1)
            else:
                connection.send(http2.DATA, payload=data[:-1], stream=1)
            self.over.wait(rng.uniform(0, 0.05))
        self.counts["dropped connections"] += 1
        self.over.wait(0.2)

    def reload(self, _rng):
        turn = self.counts["reloads"] + 1
        certificates = self.daemon.log.count(TLS_RELOADED)
        self.write_keyring(turn)
        identity = self.authority.issue()
        replace_file(self.folder / "tls.key", identity.key)
        replace_file(self.folder / "tls.crt", identity.certificate)
        sealing = {"key_id": str(turn % 3), "role": "seal"}
        wait_until(
            lambda: (
                self.daemon.log.count(TLS_RELOADED) > certificates
                and sealing in self.daemon.metrics().labels("saltern_key_info")
            ),
            "the new keyring and certificate",
        )
        self.counts["reloads"] = turn
        self.over.wait(2)

    def repeat(self, action, seed):
        rng = random.Random(seed)
        try:
            while not self.over.is_set():
                action(rng)
        finally:
            self.over.set()

    def usage(self):
        process = Path(f"/proc/{self.daemon.process.pid}")
        resident = self.daemon.metrics().value("saltern_process_resident_memory_bytes")
        return {
            "MiB": resident / 2**20,
            "threads": len(list((process / "task").iterdir())),
            "descriptors": len(list((process / "fd").iterdir())),
        }


def test_no_wrong_answer_and_no_growth(start_daemon, tmp_path, socket_path):
    assert not LONG or os.geteuid() == 0, "only root can count the descriptors"
    soak = Soak(start_daemon, tmp_path, socket_path)
    actions = [soak.log_in] * 3 + [
        soak.register,
        soak.use_primitives,
        soak.dawdle,
        soak.trickle,
        soak.vanish,
        soak.reload,
    ]
    samples = []
    with (
        soak.connect(random.Random(0)) as idle,
        concurrent.futures.ThreadPoolExecutor(len(actions)) as threads,
    ):
        assert idle.health() == "SERVING"
        runs = list(
            map(
                threads.submit,
                itertools.repeat(soak.repeat),
                actions,
                itertools.count(),
            )
        )
        while len(samples) < 40 and not soak.over.wait(SECONDS / 40):
            samples.append(soak.usage() if LONG else None)
        soak.over.set()
        for run in runs:
            run.result()
        assert idle.health() == "SERVING"
    print(dict(soak.counts))
    happened = set(+soak.counts)
    assert happened >= {"logins", "new hashes", "primitives", "reloads"}
    assert happened >= {"slow peers", "slow logins", "dropped connections"}
    if not LONG:
        return
    assert happened >= {"cancelled", "late", "closed channels", "upgrades"}

    # The first quarter warms up. A leak would lift even the least of the last.
    for name, slack in {"MiB": 2, "threads": 0, "descriptors": 0}.items():
        early = [sample[name] for sample in samples[10:20]]
        late = [sample[name] for sample in samples[30:]]
        print(
            f"{name}: {min(early):.0f} to {max(early):.0f}, then {min(late):.0f} to {max(late):.0f}"
        )
        assert min(late) <= max(early) + slack, name
