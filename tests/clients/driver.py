"""One interface to every client, so that each test runs against them all.

A program in drivers/ takes ADDRESS TIMEOUT_MS [CA CERT KEY SERVER_NAME] and makes
one client. It reads requests and answers them concurrently, as tab-separated lines:

    NUMBER  hash|verify|check  PASSWORD  HASH  MAX_HASH_LENGTH  REPEATS
    NUMBER  hash|match|mismatch|invalid|refused|unavailable|other  HASH_OR_REASON

`check` is `verify` with no upgrade. The call is made REPEATS times in a row, so that
load/interfaces.py can time it without the pipe; the answer is the last one's.
"""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import Future

from harness import BIN, ROOT, replace_file

CLIENTS = "cpp", "go", "node", "python", "asyncio"
MATCH = ("match", "")
MISMATCH = ("mismatch", "")


def driver_command(client, folder):
    """The program for one of CLIENTS, before its arguments. Go's is built in `folder`."""
    drivers = ROOT / "tests/clients/drivers"
    if client == "cpp":
        return [BIN / "saltern_client_driver"]
    if client == "node":
        return ["node", drivers / "driver.mjs"]
    if client == "go":
        build = ["go", "build", "-o", folder / "driver", drivers / "driver.go"]
        subprocess.run(build, cwd=ROOT / "client/go", check=True)
        return [folder / "driver"]
    return [sys.executable, drivers / "driver.py", client]


class Driver:
    def __init__(self, command, env=None):
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=env,
        )
        self._numbers = itertools.count()
        self._pending = {}
        self._writing = threading.Lock()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def start(self, operation, password, stored="", width=0, repeats=1):
        number, future = next(self._numbers), Future()
        self._pending[number] = future
        with self._writing:
            fields = number, operation, password, stored, width, repeats
            print(*fields, sep="\t", file=self._process.stdin, flush=True)
        return future

    def call(self, *request, **options):
        return self.start(*request, **options).result(timeout=30)

    def hash(self, password):
        outcome, value = self.call("hash", password)
        assert outcome == "hash", (outcome, value)
        return value

    def close(self):
        """A client that keeps its process alive fails here."""
        try:
            self._process.stdin.close()
            assert self._process.wait(timeout=15) == 0
        finally:
            self._process.kill()
            self._reader.join()

    def _read(self):
        for line in self._process.stdout:
            number, *answer = line[:-1].split("\t")
            self._pending.pop(int(number)).set_result(tuple(answer))
        for future in list(self._pending.values()):
            future.set_exception(EOFError("the driver exited"))


def write_tls(folder, trusted, issuer):
    """Writes a client's CA, CERT and KEY, one at a time, and returns their paths."""
    identity = issuer.issue()
    files = {
        folder / "ca.crt": trusted.certificate,
        folder / "tls.crt": identity.certificate,
        folder / "tls.key": identity.key,
    }
    for path, content in files.items():
        replace_file(path, content)
    return list(files)
