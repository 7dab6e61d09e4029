"""Runs the real salternd, from $SALTERN_BIN or build/bin."""

import json
import os
import re
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

from api import PATIENCE, ROOT, Client

BIN = Path(os.environ.get("SALTERN_BIN", ROOT / "build/bin")).resolve()
SALTERND = BIN / "salternd"

CHEAP_POLICY = "argon2id:m=256,t=1,p=1"

# A later flag overrides an earlier one.
TEST_FLAGS = (
    "--listen=127.0.0.1:0",
    "--metrics_listen=127.0.0.1:0",
    f"--policy={CHEAP_POLICY}",
    "--workers=2",
    "--memory=64MiB",
    "--pin=off",
)


def wait_until(condition, what="a condition"):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return value


def run_salternd(*arguments, stdin=""):
    """Runs an offline command, or a server that is expected not to start."""
    return subprocess.run(
        [SALTERND, *arguments],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def assert_fails_in_one_line(flags, cause):
    result = run_salternd(*TEST_FLAGS, *flags)
    assert result.returncode in (1, 2), flags
    [line] = result.stderr.splitlines()
    assert cause in line


def read_vectors(name):
    lines = (ROOT / "tests/vectors" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def replace_file(path, content):
    """Changes a file in one step, so that no reader sees half of it."""
    staged = path.with_name(path.name + ".new")
    staged.write_bytes(content if isinstance(content, bytes) else content.encode())
    staged.replace(path)


class Metrics:
    """One scrape."""

    def __init__(self, text):
        self.text = text
        self.samples = [
            (name, dict(re.findall(r'(\w+)="([^"]*)"', labels)), float(value))
            for name, labels, value in re.findall(
                r"^(\w+)(?:\{(.*)\})? (\S+)$", text, re.MULTILINE
            )
        ]

    def labels(self, name):
        return [labels for sample, labels, _ in self.samples if sample == name]

    def value(self, name, /, **wanted):
        """The sum of the series with these labels. There must be one."""
        values = [
            value
            for sample, labels, value in self.samples
            if sample == name and wanted.items() <= labels.items()
        ]
        assert values, f"no series {name} with {wanted}"
        return sum(values)


class Daemon:
    """A running server. `client` is a plaintext client of its first address."""

    def __init__(self, folder, *flags, defaults=TEST_FLAGS, prefix=(), env=None):
        self._log_path = folder / "salternd.log"
        with self._log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [*prefix, SALTERND, *defaults, *flags],
                stdin=subprocess.DEVNULL,
                stderr=log,
                cwd=folder,
                env={**os.environ, **(env or {})},
            )
        try:
            self.wait_for_log(r"\bready\b")
        except BaseException:
            self.process.kill()
            self.process.wait()
            raise
        self.addresses = re.findall(r"listening on (.+) \(", self.log)
        self.address = self.addresses[0]
        self.health_address = self._find(r'health on ([^\s"]+)')
        self.metrics_url = self._find(r'metrics on ([^\s"]+)')
        self.client = Client(self.address)
        self._killed = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return self._log_path.read_text(errors="replace")

    def wait_for_log(self, pattern):
        def seen():
            running = self.process.poll() is None
            match = re.search(pattern, self.log)
            assert match or running, f"salternd exited:\n{self.log}"
            return match

        return wait_until(seen, f"{pattern} in the log")

    def metrics(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.metrics_url, timeout=PATIENCE) as response:
            return Metrics(response.read().decode())

    def kill(self):
        self._killed = True
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Demands exit status 0, which also catches any sanitizer's report."""
        self.client.channel.close()
        self.process.send_signal(signal.SIGTERM)
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        assert status == 0 or self._killed, f"exit status {status}:\n{self.log}"

    def _find(self, pattern):
        match = re.search(pattern, self.log)
        return match and match[1]
