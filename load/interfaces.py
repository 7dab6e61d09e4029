"""Times what each client and command adds to the work of a server with one worker.

Run `./dev clients` once, then: build/clients/venv/bin/python load/interfaces.py

The server's share comes from its metrics, for the very calls that are timed, so the
machine's drift cancels. A trivial hash is repeated inside each client. The others are
single calls, which also pay for cold caches and for the pipe that drives the client.
"""

import argparse
import base64
import contextlib
import hashlib
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "tests/e2e"), str(ROOT / "tests/clients")]

from driver import CLIENTS, Driver, driver_command
from harness import BIN, Daemon

PASSWORD = "secret"
SALT = "saltsaltsaltsalt"
CALLERS = 16
ONE_WORKER = "--workers=1", "--memory=272MiB"
KERNEL_SECONDS = "saltern_kernel_duration_seconds_sum"
WORKER_SECONDS = "saltern_worker_busy_seconds_total"


class Setting(NamedTuple):
    #: None if salternd only verifies it.
    policy: str | None
    #: The arguments of `saltern derive`, which has no bcrypt.
    derive: str | None
    #: Makes a hash to verify, for want of a policy.
    stored: Callable[[], str] | None = None


def argon2(m: int, t: int, p: int) -> Setting:
    derive = f"argon2id --memory_kib={m} --passes={t} --lanes={p}"
    return Setting(f"argon2id:m={m},t={t},p={p}", derive)


def scrypt(ln: int, r: int, p: int) -> Setting:
    return Setting(f"scrypt:ln={ln},r={r},p={p}", f"scrypt --n={2**ln} --r={r} --p={p}")


def pbkdf2(digest: str, rounds: int, length: int) -> Setting:
    @cache
    def stored() -> str:
        salt = SALT.encode()
        key = hashlib.pbkdf2_hmac(digest, PASSWORD.encode(), salt, rounds, length)
        fields = (base64.b64encode(field).decode() for field in (salt, key))
        return "$".join([f"$pbkdf2-{digest}$i={rounds},l={length}", *fields])

    derive = f"pbkdf2 --hash={digest} --iterations={rounds} --length={length}"
    return Setting(None, derive, stored)


UNTUNED = {
    "django": argon2(102400, 2, 8),
    "keycloak": argon2(7168, 5, 1),
    "php": argon2(65536, 4, 1),
    "werkzeug": scrypt(15, 8, 1),
    "scrypt-r16": scrypt(14, 16, 1),
    "scrypt-r1": scrypt(15, 1, 1),
    "scrypt-p5": scrypt(14, 8, 5),
    "bcrypt-12": Setting("bcrypt:cost=12", None),
    "pbkdf2-sha1": pbkdf2("sha1", 1_300_000, 20),
    "pbkdf2-64B": pbkdf2("sha256", 27_500, 64),
}
SETTINGS = {"trivial": argon2(8, 1, 1), "default": argon2(65536, 3, 4), **UNTUNED}

# Each row's command, its input, and a peer that does the same in one process.
RECORDS = "--message_length=33"
SECRETS = "--key_file=key --nonce_hex=" + "00" * 8
OPENSSL_CHACHA = f"openssl enc -chacha20 -bufsize 262144 -K {0:064} -iv {0:032}"
FILE_ROWS = {
    "digest/file": ("saltern digest sha256", "bytes", "sha256sum"),
    "digest/sha256": (f"saltern digest sha256 {RECORDS} --raw", "bytes", None),
    "digest/hash160": (f"saltern digest hash160 {RECORDS} --raw", "bytes", None),
    "digest/hex-out": (f"saltern digest sha256 {RECORDS}", "bytes", None),
    "digest/hex-lines": ("saltern digest sha256 --hex_lines", "hex", None),
    "keystream/chacha": (
        f"saltern keystream chacha {SECRETS}",
        "bytes",
        OPENSSL_CHACHA,
    ),
    "keystream/salsa": (f"saltern keystream salsa {SECRETS}", "bytes", None),
    "offline/audit": ("salternd audit", "hashes", None),
    "offline/reseal": ("salternd reseal --keyring=keyring", "hashes", None),
    "offline/unseal": ("salternd unseal --keyring=keyring", "sealed", None),
}


@contextlib.contextmanager
def serve(isa: str, policy: str | None) -> Iterator[Daemon]:
    policy = policy or SETTINGS["trivial"].policy
    flags = *ONE_WORKER, f"--isa={isa}", f"--policy={policy}"
    with Daemon(Path.cwd(), *flags) as daemon:
        os.environ["SALTERN_ADDRESS"] = daemon.address
        yield daemon


@cache
def stored_hash(name: str) -> str:
    if stored := SETTINGS[name].stored:
        return stored()
    policy = f"--policy={SETTINGS[name].policy}"
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder), policy, *ONE_WORKER) as daemon,
    ):
        return str(daemon.client.Hash(password=PASSWORD).hash)


def run(command: str, source: str, output: str = os.devnull) -> None:
    with open(source) as stdin, open(output, "w") as stdout:
        subprocess.run(command.split(), stdin=stdin, stdout=stdout, check=True)


def measure(
    daemon: Daemon, metric: str, action: Callable[[], object], turns: int
) -> tuple[float, float]:
    """The medians of the server's own milliseconds, and of those added to them."""

    def servers_total() -> float:
        samples = daemon.metrics().samples
        return float(sum(value for name, _, value in samples if name == metric))

    own, added = [], []
    for _ in range(turns):
        before, start = servers_total(), time.perf_counter()
        action()
        elapsed = time.perf_counter() - start
        own.append(servers_total() - before)
        added.append(elapsed - own[-1])
    return statistics.median(own) * 1e3, statistics.median(added) * 1e3


# Each of these has one caller for each hash, who makes `repeats` calls in a row. With
# no hash the call is Hash.


def through_stub(daemon: Daemon, hashes: list[str], repeats: int) -> None:
    def caller(stored: str) -> None:
        for _ in range(repeats):
            if not stored:
                daemon.client.Hash(password=PASSWORD)
                continue
            request = {"password": PASSWORD, "hash": stored, "skip_upgrade": True}
            if not daemon.client.Verify(**request).match:
                raise SystemExit("a login failed")

    with ThreadPoolExecutor(len(hashes)) as callers:
        list(callers.map(caller, hashes))


def through_client(driver: Driver, hashes: list[str], repeats: int) -> None:
    replies = [
        driver.start("check" if stored else "hash", PASSWORD, stored, repeats=repeats)
        for stored in hashes
    ]
    if any(reply.result()[0] not in ("hash", "match") for reply in replies):
        raise SystemExit("a login failed")


def through_command(hashes: list[str]) -> None:
    commands = [
        f"saltern verify --skip_upgrade {stored}" if stored else "saltern hash"
        for stored in hashes
    ]
    with ThreadPoolExecutor(len(hashes)) as callers:
        list(callers.map(partial(run, source="password"), commands))


def show(name: str, *cells: float | str | None) -> None:
    texts = (f"{c:.2f}" if isinstance(c, float) else c or "-" for c in cells)
    print(f"{name:26}" + "".join(f"{text:>9}" for text in texts), flush=True)


def time_calls(daemon: Daemon, rows: dict[str, list[str]], repeats: int) -> None:
    """`rows` gives each row's hashes, one for each caller."""
    with contextlib.ExitStack() as stack:
        interfaces = [partial(through_stub, daemon)]
        for client in CLIENTS:
            driver = Driver([*client_command(client), daemon.address, "60000"])
            stack.callback(driver.close)
            interfaces.append(partial(through_client, driver))
        for interface in interfaces:  # Connects, and warms up Node's compiler.
            interface([stored_hash("trivial")], 20 + 5 * repeats)

        for name, hashes in rows.items():
            # Busy callers' jobs overlap, so there only the worker's time adds up.
            metric, turns = (
                (KERNEL_SECONDS, 3) if len(hashes) == 1 else (WORKER_SECONDS, 1)
            )
            plan = [(partial(each, hashes, repeats), repeats) for each in interfaces]
            plan.append((partial(through_command, hashes), 1))
            own, added = [], []
            for action, calls in plan:
                own_ms, added_ms = measure(daemon, metric, action, turns)
                own.append(own_ms / calls / len(hashes))
                added.append(added_ms / calls / len(hashes))
            show(name, statistics.median(own), *added)


@cache
def client_command(client: str) -> list[str | Path]:
    return list(driver_command(client, Path.cwd()))


def time_setting(name: str, wanted: Callable[[str], object]) -> None:
    policy, derive, _ = SETTINGS[name]
    callers = {"hash": 1 if policy else 0, "verify": 1, "busy": CALLERS}
    kinds = [kind for kind in callers if callers[kind] and wanted(f"{name}/{kind}")]
    derive = derive if wanted(f"{name}/derive") else None
    if not kinds and not derive:
        return
    rows = {
        f"{name}/{kind}": callers[kind] * ["" if kind == "hash" else stored_hash(name)]
        for kind in kinds
    }
    with serve("auto", policy) as daemon:
        if rows:
            time_calls(daemon, rows, repeats=200 if name == "trivial" else 1)
        if derive:
            action = partial(run, f"saltern derive {derive} --salt={SALT}", "password")
            own_ms, added_ms = measure(daemon, KERNEL_SECONDS, action, turns=3)
            show(f"{name}/derive", own_ms, *[None] * (1 + len(CLIENTS)), added_ms)


@cache
def input_file(kind: str, large: bool) -> str:
    """One record or line; or 132 MiB of bytes, a million hex lines or 100,000 hashes."""
    path = Path(f"{kind}-{large}")
    if kind == "bytes":
        path.write_bytes(os.urandom(33 << 22 if large else 33))
    elif kind == "hex":
        path.write_text(os.urandom(33 * 10**6 if large else 33).hex("\n", 33))
    elif kind == "hashes":
        row = f"1\t{stored_hash('default')}\n"
        path.write_text(row * (100_000 if large else 1))
    else:
        run("salternd reseal --keyring=keyring", input_file("hashes", large), path.name)
        path.write_text(re.sub(r"\t.*\t", "\t", path.read_text()))
    return path.name


def time_files(isa: str, rows: dict[str, str]) -> None:
    with serve(isa, None) as daemon:
        timed = partial(measure, daemon, WORKER_SECONDS, turns=3)
        for name, row in rows.items():
            command, kind, peer = FILE_ROWS[row]
            small, large = input_file(kind, False), input_file(kind, True)
            small_ms = sum(timed(partial(run, command, small)))
            worker_ms, added_ms = timed(partial(run, command, large))
            large_ms = worker_ms + added_ms
            peer_ms = sum(timed(partial(run, peer, large))) if peer else None
            speed = f"{os.path.getsize(large) / large_ms / 1e3:.0f}"
            show(name, small_ms, large_ms, speed, worker_ms or None, peer_ms)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--filter", default="", help="a regex for the rows' names")
    wanted = re.compile(parser.parse_args().filter).search

    os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"
    os.umask(0o077)
    Path("password").write_text(PASSWORD)
    Path("key").write_bytes(bytes(32))
    run("salternd keygen", os.devnull, "keyring")
    isas = {"": "auto"} | ({"avx2/": "avx2"} if platform.machine() == "x86_64" else {})

    print("Milliseconds a call: the server's own, and what each interface adds.")
    print(f"Busy is {CALLERS} callers, and a stub is Python's grpcio alone.")
    show("", "server", "stub", *CLIENTS, "saltern")
    for name in SETTINGS:
        time_setting(name, wanted)
    for prefix, isa in isas.items():
        if wanted(name := f"{prefix}mix/busy"):
            mix = 3 * [stored_hash(setting) for setting in UNTUNED]
            with serve(isa, None) as daemon:
                time_calls(daemon, {name: mix}, repeats=1)

    print("\nMilliseconds a command, for a small input and a large one.")
    show("", "small", "large", "MB/s", "server", "peer")
    for prefix, isa in isas.items():
        rows = {
            prefix + row: row
            for row in FILE_ROWS
            if wanted(prefix + row) and not (prefix and row.startswith("offline"))
        }
        if rows:
            time_files(isa, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        main()
