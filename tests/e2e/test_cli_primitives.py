"""saltern derive, digest and keystream."""

import contextlib
import hashlib
import os
import random
import signal
import subprocess

import pytest
from api import PATIENCE
from argon2.low_level import Type, hash_secret_raw
from cli import SALTERN, environment, error, output, saltern
from harness import Daemon, wait_until

DATA = random.Random(1).randbytes(200_003)
CALL_BYTES = 16256
KEY = bytes(range(32))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Takes CALL_BYTES of data a call, where `daemon` takes all of DATA."""
    with Daemon(tmp_path_factory.mktemp("daemon"), "--max_request_size=16KiB") as small:
        yield small


@pytest.fixture
def key_file(tmp_path):
    (tmp_path / "key").write_bytes(KEY)
    return f"--key_file={tmp_path}/key"


def sha256_lines(messages):
    return "".join(hashlib.sha256(m).hexdigest() + "\n" for m in messages).encode()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            "argon2i --memory_kib=64 --passes=2 --lanes=2 --argon2_version=16",
            hash_secret_raw(b"pw", b"saltsalt", 2, 64, 2, 32, Type.I, 16),
        ),
        (
            "scrypt --n=16 --r=2 --p=3 --length=70",
            hashlib.scrypt(b"pw", salt=b"saltsalt", n=16, r=2, p=3, dklen=70),
        ),
        (
            "pbkdf2 --hash=sha1 --iterations=9",
            hashlib.pbkdf2_hmac("sha1", b"pw", b"saltsalt", 9, 32),
        ),
    ],
    ids=["argon2", "scrypt", "pbkdf2"],
)
def test_derive_agrees_with_other_libraries(daemon, arguments, expected):
    key = output(daemon, "derive", *arguments.split(), "--salt=saltsalt", stdin=b"pw\n")
    assert key.decode() == expected.hex() + "\n"


def test_derive_gives_the_argon2id_tag_of_rfc_9106(daemon, tmp_path):
    (tmp_path / "salt").write_bytes(b"\2" * 16)
    (tmp_path / "secret").write_bytes(b"\3" * 8)
    line = "derive argon2id --memory_kib=32 --passes=3 --lanes=4 --raw"
    files = [f"--salt_file={tmp_path}/salt", f"--secret_file={tmp_path}/secret"]
    data = "--associated_data_hex=" + "04" * 12
    assert output(daemon, *line.split(), *files, data, stdin=b"\1" * 32).hex() == (
        "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659"
    )


def test_salt_file_may_be_as_long_as_the_server_allows(daemon, tmp_path):
    path = tmp_path / "salt"
    command = "derive", "pbkdf2", "--iterations=1", "--raw", f"--salt_file={path}"
    path.write_bytes(DATA[:65536])
    expected = hashlib.pbkdf2_hmac("sha256", b"pw", DATA[:65536], 1)
    assert output(daemon, *command, stdin=b"pw") == expected
    for size in 65537, len(DATA):
        path.write_bytes(DATA[:size])
        assert "65536" in error(daemon, *command, stdin=b"pw")


def test_derive_reaches_the_scrypt_jane_family(daemon, client):
    scrypt = {"n": 16, "r": 1, "p": 1}
    scrypt |= {"mixer": "MIXER_SALSA64", "hash": "HASH_FUNCTION_SKEIN512"}
    key = client.DeriveKey(password=b"pw", salt=b"\xab", length=32, scrypt=scrypt).key
    line = "derive scrypt --n=16 --r=1 --p=1 --mixer=salsa64 --hash=skein512 --raw"
    assert output(daemon, *line.split(), "--salt_hex=AB", stdin=b"pw") == key


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("derive bcrypt --salt=s", "KDF must be one of"),
        ("derive pbkdf2 --salt=s", "--iterations is required"),
        ("derive pbkdf2 --iterations=1", "exactly one of --salt"),
        ("derive pbkdf2 --iterations=4294967297 --salt=s", "below 2^32"),
        ("derive pbkdf2 --iterations=1 --salt_hex=0g", "hex digits"),
        ("derive pbkdf2 --iterations=1 --salt=s --lanes=1", "unexpected flag --lanes"),
        ("derive scrypt --n=3 --r=1 --p=1 --salt=s", "BAD_PARAMETER"),
        ("digest md5", "one of sha256, hash160"),
        ("digest sha256 /", "Is a directory"),
        ("digest sha256 --message_length=0", "--message_length must"),
        ("digest sha256 --message_length=4", "ends inside a message"),
        ("digest sha256 --hex_lines", "line 1"),
        ("keystream chacha --key=00 --nonce_hex=00", "--key_file is required"),
        ("keystream chacha --key_file=/dev/null --nonce_hex=00", "32 bytes"),
    ],
)
def test_bad_input_names_its_cause(daemon, line, cause):
    assert cause in error(daemon, *line.split(), stdin=b"hello")


def test_commands_say_when_primitives_are_off(start_daemon):
    daemon = start_daemon("--primitives=false")
    assert "--primitives" in error(daemon, "digest", "sha256")


@pytest.mark.parametrize(
    "size", [0, 3, CALL_BYTES - 1, CALL_BYTES, CALL_BYTES + 1, len(DATA)]
)
def test_digest_of_a_file_is_the_same_at_any_size(small, client, tmp_path, size):
    message, path = DATA[:size], tmp_path / "data"
    path.write_bytes(message)
    assert output(small, "digest", "sha256", path) == sha256_lines([message])
    one_call = client.Digest(algorithm="DIGEST_ALGORITHM_HASH160", messages=[message])
    assert output(small, "digest", "hash160", "--raw", path) == one_call.digests


@pytest.mark.parametrize(("length", "stride"), [(33, 33), (33, 40), (9000, 9000)])
def test_digest_of_records_spans_calls(small, length, stride):
    data = DATA[: len(DATA) // 2 // stride * stride + length]
    flags = f"--message_length={length}", f"--stride={stride}"
    assert output(small, "digest", "sha256", *flags, stdin=data) == sha256_lines(
        data[at : at + length] for at in range(0, len(data), stride)
    )


def test_digest_keeps_to_the_limit_on_messages(daemon):
    flags = "--message_length=1", "--raw"
    digests = output(daemon, "digest", "sha256", *flags, stdin=DATA)
    assert digests == b"".join(hashlib.sha256(bytes([b])).digest() for b in DATA)


def test_digest_reads_hex_lines_as_editors_save_them(small):
    messages = [DATA[n : 2 * n] for n in range(1, 500)]
    text = "\ufeff" + "\r\n\r\n".join(message.hex().upper() for message in messages)
    digests = output(small, "digest", "sha256", "--hex_lines", stdin=text.encode())
    assert digests == sha256_lines(messages)


@pytest.mark.parametrize("neighbour", b"/:@G`g\x10\xb0\xe1")
def test_neighbours_of_hex_digits_are_not_digits(daemon, neighbour):
    text = b"00\n" + b"0" * 33 + bytes([neighbour]) + b"0" * 40
    assert "line 2" in error(daemon, "digest", "sha256", "--hex_lines", stdin=text)


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_hex_line_may_fill_a_call_and_no_more(small, mark, ending):
    command = "digest", "sha256", "--hex_lines"
    full = DATA[: CALL_BYTES - 4]
    messages = [full, b"a", full, b"b", full]
    text = (mark + ending.join(message.hex() for message in messages)).encode()
    assert output(small, *command, stdin=text) == sha256_lines(messages)
    assert "line 5 is over" in error(small, *command, stdin=text + b"00")
    assert "a line of over" in error(small, *command, stdin=text + b"00" * 100)


def test_calls_before_a_failure_are_written_in_order(small):
    data = DATA[: 9 * CALL_BYTES + 1]
    result = saltern(small, "digest", "sha256", "--message_length=64", stdin=data)
    assert result.returncode == 2
    assert result.stdout == sha256_lines(
        data[at : at + 64] for at in range(0, 9 * CALL_BYTES, 64)
    )


@pytest.mark.parametrize("leaver", ["reader", "server"])
def test_endless_input_ends_when_either_side_leaves(
    start_daemon, client, key_file, leaver
):
    daemon = start_daemon("--max_request_size=16KiB")
    command = ["keystream", "chacha", key_file, "--nonce_hex=" + "00" * 8, "/dev/zero"]
    with subprocess.Popen(
        [SALTERN, *command], stdout=subprocess.PIPE, env=environment(daemon)
    ) as process:
        written = process.stdout.read(1)
        if leaver == "reader":
            process.stdout.close()
        else:
            daemon.kill()
            written += process.stdout.read()
        assert process.wait(PATIENCE) == (-signal.SIGPIPE if leaver == "reader" else 2)
    one_call = client.ApplyKeystream(
        cipher="CIPHER_CHACHA", key=KEY, nonce=bytes(8), data=bytes(len(written))
    )
    assert written == one_call.data


@pytest.fixture
def stalled(small, key_file, tmp_path):
    """Starts a keystream to tmp_path/out, whose input stalls after two calls' worth."""
    read_end, write_end = os.pipe()
    os.write(write_end, bytes(2 * CALL_BYTES))
    with contextlib.ExitStack() as stack:

        def start(nonce_hex):
            with (tmp_path / "out").open("wb") as out:
                process = subprocess.Popen(
                    [SALTERN, "keystream", "salsa", key_file, "--nonce_hex", nonce_hex],
                    stdin=read_end,
                    stdout=out,
                    env=environment(small),
                )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start
    os.close(read_end)
    os.close(write_end)


def test_stalled_input_holds_back_no_output(stalled, tmp_path):
    stalled("00" * 8)
    wait_until(lambda: (tmp_path / "out").stat().st_size == 2 * CALL_BYTES)


def test_stalled_input_holds_back_no_failure(stalled):
    assert stalled("00").wait(PATIENCE) == 2


@pytest.mark.parametrize("size", [0, CALL_BYTES, len(DATA)])
@pytest.mark.parametrize(
    ("cipher", "nonce_bytes"), [("chacha", 12), ("chacha", 8), ("salsa", 24)]
)
def test_keystream_in_many_calls_equals_one(
    small, client, key_file, cipher, nonce_bytes, size
):
    nonce, data = DATA[-nonce_bytes:], DATA[:size]
    one_call = client.ApplyKeystream(
        cipher=f"CIPHER_{cipher.upper()}",
        rounds=12,
        key=KEY,
        nonce=nonce,
        counter=7,
        data=data,
    )
    flags = key_file, f"--nonce_hex={nonce.hex()}", "--rounds=12", "--counter=7"
    assert output(small, "keystream", cipher, *flags, stdin=data) == one_call.data


def test_key_file_may_be_hex(daemon, key_file, tmp_path):
    (tmp_path / "hex").write_text("\ufeff" + KEY.hex() + "\r\n", encoding="utf-8")
    command = "keystream", "salsa", "--nonce_hex=" + "00" * 8
    masked = output(daemon, *command, key_file, stdin=b"text")
    assert masked != b"text"
    hex_file = f"--key_file={tmp_path}/hex"
    assert output(daemon, *command, hex_file, stdin=masked) == b"text"


@pytest.mark.parametrize(("nonce_bytes", "bits"), [(8, 64), (12, 32)])
@pytest.mark.parametrize("blocks_left", [253, 254, 255])
def test_counter_never_wraps_between_calls(
    small, key_file, nonce_bytes, bits, blocks_left
):
    command = ["keystream", "chacha", key_file, "--nonce_hex=" + "00" * nonce_bytes]
    command.append(f"--counter={2**bits - blocks_left}")
    output(small, *command, stdin=bytes(64 * blocks_left))
    assert "counter" in error(small, *command, stdin=bytes(64 * blocks_left + 1))
