"""What a dump of the daemon's memory would show."""

import base64
import os
import random
import re
from pathlib import Path

import pytest
from harness import read_vectors, replace_file, wait_until

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0, reason="only root can read the daemon's memory"
)


def writable_memory(daemon):
    process = Path(f"/proc/{daemon.process.pid}")
    maps = (process / "maps").read_text()
    ranges = [
        (int(start, 16), int(end, 16))
        for start, end in re.findall(r"^(\w+)-(\w+) rw", maps, re.MULTILINE)
    ]
    if any(end - start > 1 << 32 for start, end in ranges):
        pytest.skip("a sanitizer's shadow memory is too large to read")
    with (process / "mem").open("rb", buffering=0) as memory:
        return b"".join(
            os.pread(memory.fileno(), end - start, start) for start, end in ranges
        )


def test_no_password_stays_in_memory(start_daemon):
    daemon = start_daemon("--failure_floor=0", "--memory=160MiB")
    client = daemon.client
    password = b"canary-Zq7xWv3kPj9mRt5b-canary"
    stored = client.Hash(password_bytes=password).hash
    assert client.Verify(password_bytes=password, hash=stored).match
    one_of_each = {
        row["format"]: row["stored"] for row in read_vectors("stored-hashes.jsonl")
    }
    for other in one_of_each.values():
        assert not client.Verify(password_bytes=password, hash=other).match
    slow = "$2b$16$" + "." * 53
    cancelled = client.start("Verify", password_bytes=password, hash=slow)
    wait_until(lambda: client.GetStatus().running_jobs)
    cancelled.cancel()
    key = client.DeriveKey(
        password=password, salt=b"salt", length=32, scrypt={"n": 16, "r": 1, "p": 1}
    ).key
    wait_until(lambda: not client.GetStatus().running_jobs)

    memory = writable_memory(daemon)
    assert daemon.address.encode() in memory  # The search does find what is there.
    middle = password[8:24]
    swapped = b"".join(middle[i : i + 4][::-1] for i in range(0, len(middle), 4))
    for form in (middle, swapped):  # The second is how SHA-2 and bcrypt load it.
        for pad in (0x00, 0x36, 0x5C):  # HMAC's.
            assert bytes(byte ^ pad for byte in form) not in memory, (form, pad)
    assert key not in memory


def test_no_retired_pepper_key_stays_in_memory(start_daemon, tmp_path):
    old, new = (random.Random(seed).randbytes(32) for seed in (1, 2))
    keyring = tmp_path / "keyring"
    replace_file(keyring, b"old " + base64.b64encode(old))
    daemon = start_daemon(f"--keyring={keyring}")
    client = daemon.client
    assert client.Verify(password="x", hash=client.Hash(password="x").hash).match
    replace_file(keyring, b"new " + base64.b64encode(new))
    wait_until(lambda: client.Hash(password="x").hash.startswith("$seal1$new$"))

    memory = writable_memory(daemon)
    assert new in memory
    # Each half is the first round key of one of AES-SIV's two schedules.
    for form in (old[:16], old[16:], base64.b64encode(old)[16:32]):
        assert memory.count(form) == 0, form
