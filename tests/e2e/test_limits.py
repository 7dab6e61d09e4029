"""Every number in a request, a stored hash, a policy or a flag, at its ends.

The tables are checked against the protos, the vectors and --help, so a new
number fails here until it has a row.
"""

import base64
import re
import resource
import struct
from pathlib import Path

import pytest
from api import failure, request_types
from google.protobuf.descriptor import FieldDescriptor
from harness import Daemon, assert_fails_in_one_line, read_vectors, run_salternd

U32, U64 = 2**32 - 1, 2**64 - 1

# With the two that a narrow integer would wrap to 1.
HUGE = [2**31, U32, 2**32 + 1, 2**63, U64, 2**64 + 1, 10**30]

HELP = run_salternd("--help").stdout
COST_FLAGS = re.findall(
    r"--max_\w*(?:argon2|scrypt|pbkdf2|bcrypt|crypt)_\w+(?==)", HELP
)


def capped(folder, *flags):
    """A server that can map only 512 MiB more, and must answer at the end."""
    with Daemon(folder, "--failure_floor=0", *flags) as daemon:
        pid = daemon.process.pid
        status = Path(f"/proc/{pid}/status").read_text()
        cap = (int(re.search(r"VmData:\s+(\d+)", status)[1]) << 10) + (512 << 20)
        resource.prlimit(pid, resource.RLIMIT_DATA, (cap, cap))
        yield daemon.client
        stored = daemon.client.Hash(password="x").hash
        assert daemon.client.Verify(password="x", hash=stored).match


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    yield from capped(tmp_path_factory.mktemp("daemon"))


@pytest.fixture(scope="module")
def unlimited(tmp_path_factory):
    """Only memory and the deadline are left to refuse a call."""
    flags = [f"{flag}={U64}" for flag in COST_FLAGS]
    yield from capped(tmp_path_factory.mktemp("daemon"), *flags)


# Requests

KEY = {"salt": b"saltsalt", "length": 32}
PBKDF2 = {**KEY, "pbkdf2": {"hash": 2, "iterations": 1}}
VALID = {
    "Hash": {"password": "x"},
    "Verify": {"password": "x"},
    "DeriveKey": PBKDF2,
    "DeriveKey.pbkdf2": PBKDF2,
    "DeriveKey.argon2": {
        **KEY,
        "argon2": {"variant": 3, "memory_kib": 16384, "passes": 1, "lanes": 1},
    },
    "DeriveKey.scrypt": {**KEY, "scrypt": {"n": 2, "r": 1, "p": 1}},
    "Digest": {"algorithm": 1, "packed": bytes(8), "message_length": 4, "count": 2},
    "ApplyKeystream": {
        "cipher": 2,
        "key": bytes(32),
        "nonce": bytes(8),
        "data": bytes(65),
    },
}

# What a refusal names; values that are served; and values that are refused.
# Zero and the type's ends are refused too, unless they are listed as served.
FIELDS = {
    "Hash.max_hash_length": ("max_hash_length", [0, 95, U32], [94]),
    "Verify.max_hash_length": (None, [0, 1, U32], []),
    "DeriveKey.length": ("length", [1, 65536], [65537]),
    "DeriveKey.argon2.variant": ("variant", [1, 3], [4]),
    "DeriveKey.argon2.version": ("version", [0, 16, 19], [15, 20]),
    "DeriveKey.argon2.memory_kib": ("memory", [8], [7, 65537, (18 << 20) + 1]),
    "DeriveKey.argon2.passes": ("passes", [1], [1153]),
    "DeriveKey.argon2.lanes": ("lanes", [1024], [1025, 2**24]),
    "DeriveKey.scrypt.n": ("scrypt.n|memory", [2], [1, 3, 2**19, 2**28, 2**63]),
    "DeriveKey.scrypt.r": (r"\br\b", [1024], [1025, 2**30]),
    "DeriveKey.scrypt.p": (r"\bp\b", [1], [65537, 2**30]),
    "DeriveKey.scrypt.mixer": ("mixer", [0, 3], [4]),
    "DeriveKey.scrypt.hash": ("hash", [0, 2, 8], [1, 9]),
    "DeriveKey.pbkdf2.hash": ("hash", [1, 8], [9]),
    "DeriveKey.pbkdf2.iterations": ("iterations", [1], [50_000_001]),
    "Digest.algorithm": ("algorithm", [1, 2], [3]),
    "Digest.message_length": ("message_length", [4], [3, 5]),
    "Digest.count": ("count|messages", [2], [1, 3, 32769]),
    "Digest.stride": ("stride", [0, 4], [3, 5]),
    "ApplyKeystream.cipher": ("cipher", [1, 2], [3]),
    "ApplyKeystream.rounds": ("rounds", [0, 8, 20], [7, 21]),
    "ApplyKeystream.counter": ("counter", [0, U64 - 1], []),
}

ENDS = {
    FieldDescriptor.TYPE_UINT32: [0, U32],
    FieldDescriptor.TYPE_UINT64: [0, U64],
    FieldDescriptor.TYPE_ENUM: [0, -1, -(2**31), 2**31 - 1],
}


def numeric_fields(path, message):
    for field in message.fields:
        if field.message_type:
            yield from numeric_fields(f"{path}.{field.name}", field.message_type)
        elif field.cpp_type not in (field.CPPTYPE_STRING, field.CPPTYPE_BOOL):
            yield f"{path}.{field.name}", ENDS[field.type]


NUMERIC_FIELDS = {
    path: ends
    for method, message in request_types().items()
    for path, ends in numeric_fields(method, message)
}


def call_with(client, path, value):
    parent, name = path.rsplit(".", 1)
    method, _, inner = parent.partition(".")
    fields = VALID[parent]
    change = {inner: {**fields[inner], name: value}} if inner else {name: value}
    return client.call(method, **{**fields, **change})


@pytest.mark.parametrize("path", NUMERIC_FIELDS)
def test_a_field_is_served_to_its_limits_and_named_beyond_them(client, path):
    cause, served, refused = FIELDS[path]
    for value in served:
        call_with(client, path, value)
    for value in {*NUMERIC_FIELDS[path], *refused} - {*served}:
        refusal = failure(call_with, client, path, value)
        assert refusal.code in ("INVALID_ARGUMENT", "FAILED_PRECONDITION"), value
        assert refusal.reason and re.search(cause, refusal.message), value


@pytest.mark.parametrize(
    ("kdf", "reason"),
    [
        ({"argon2": {"memory_kib": U32, "passes": U32, "lanes": 2**24 - 1}}, "MEMORY"),
        ({"argon2": {"memory_kib": 32768, "passes": U32, "lanes": 4096}}, "OVERLOADED"),
        ({"scrypt": {"n": 2**63, "r": 1024, "p": 2**20 - 1, "mixer": 3}}, "COST"),
        ({"scrypt": {"n": 2**40, "r": 1, "p": 1}}, "MEMORY"),
        ({"scrypt": {"n": 2, "r": 1, "p": 2**30 - 1}}, "MEMORY"),
        ({"pbkdf2": {"hash": 1, "iterations": U32}}, "OVERLOADED"),
    ],
)
def test_the_largest_derivations_are_refused_with_no_cost_limit(unlimited, kdf, reason):
    if "argon2" in kdf:
        kdf["argon2"]["variant"] = 3
    refusal = failure(unlimited.DeriveKey, salt=bytes(8), length=65536, **kdf)
    assert refusal.reason.startswith(reason)


# Stored hashes

# The l= of a PBKDF2 hash sizes nothing: the key's own length does.
DECIMAL = re.compile(r"(?<=[=$:,])(?<!,l=)\d+(?=[$:,])")


def decimal_templates():
    """One stored hash for each place where a format has a decimal parameter."""
    templates = {}
    for row in read_vectors("stored-hashes.jsonl"):
        stored = row["stored"]
        # In these, digits are a salt, or Spring's hexadecimal.
        if not row["match"] or re.search(r"{scrypt|^\$[\da-f]+\$(?!rounds=)", stored):
            continue
        for number in DECIMAL.finditer(stored, len("$5$")):
            before, after = stored[: number.start()], stored[number.end() :]
            place = row["format"], re.sub(r"[^$:,]", "", before)
            templates.setdefault(place, (before, after))
    return templates.values()


def test_a_decimal_parameter_that_is_zero_or_huge_is_refused(client):
    templates = decimal_templates()
    assert len(templates) > 50
    for before, after in templates:
        for value in (0, -1, *HUGE):
            stored = f"{before}{value}{after}"
            refusal = failure(client.Verify, password="x", hash=stored)
            assert re.search(r"^stored \S+ hash: .| --max_", refusal.message), stored


SALT, DIGEST = "c2FsdHNhbHRzYWx0", "A" * 43


def aspnet(function=1, iterations=1, salt_bytes=16):
    header = struct.pack(">BIII", 1, function, iterations, salt_bytes)
    return base64.b64encode(header + bytes(48)).decode()


def spring_scrypt(parameters):
    return f"{{scrypt}}${parameters}${SALT}${DIGEST}="


def crypt(setting, characters=43):
    return f"{setting}$saltsalt${'.' * characters}"


def scrypt_crypt(ln, r, p):
    return f"$7${ln}{r}{p}salt${'.' * 43}"


def bcrypt(cost):
    return f"$2b${cost}${'.' * 53}"


def phpass(cost):
    return f"$P${cost}saltsalt{'.' * 22}"


def phc(setting):
    return f"{setting}${SALT}${DIGEST}"


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        # One over each limit.
        (phc("$argon2id$v=19$m=65540,t=1,p=1"), "--memory"),
        (phc("$argon2id$v=19$m=4194305,t=1,p=1"), "--max_argon2_work"),
        (phc("$argon2id$v=19$m=8,t=524289,p=1"), "--max_argon2_work"),
        (phc("$argon2id$v=19$m=8200,t=1,p=1025"), "--max_argon2_lanes"),
        (phc("$argon2id$v=19$m=7,t=1,p=1"), "m (memory_kib) is 7"),
        (phc("$scrypt$ln=23,r=8,p=1"), "--max_scrypt_work"),
        (phc("$scrypt$ln=12,r=8,p=1025"), "--max_scrypt_work"),
        (phc("$scrypt$ln=1,r=1,p=65537"), "--max_scrypt_blocks"),
        (phc("$scrypt$ln=1,r=1025,p=1"), "r is 1025"),
        (phc("$scrypt$ln=63,r=1024,p=1048575"), "--max_scrypt_work"),
        (phc("$scrypt-jane$ln=64,r=1,p=1,mixer=salsa64"), "is 64"),
        (phc("$pbkdf2-sha256$10000001"), "--max_pbkdf2_work"),
        (bcrypt("17"), "--max_bcrypt_cost"),
        (crypt("$5$rounds=15384616"), "--max_crypt_work"),
        (crypt("$5$rounds=1000000000"), "rounds is 1000000000"),
        (crypt("$5$rounds=999"), "rounds is 999"),
        (phpass("M"), "--max_crypt_work"),
        (crypt("$y$jET"), "--max_yescrypt_memory"),
        # The ends of parameters that are not decimal, or have a fixed width.
        (bcrypt("00"), "cost is 0"),
        (bcrypt("99"), "cost is 99"),
        (phpass("."), "cost is 0"),
        (phpass("z"), "cost is 63"),
        (aspnet(function=3), "aspnet-identity-v3"),
        (aspnet(iterations=0), "(iterations) is 0"),
        (aspnet(iterations=U32), "--max_pbkdf2_work"),
        (aspnet(salt_bytes=U32), "salt"),
        (spring_scrypt("0"), "is 0"),
        (spring_scrypt("3fffff"), "--max_scrypt_work"),
        (spring_scrypt("ffffffff"), "is 65535"),
        (spring_scrypt("100000000000e0801"), "spring-scrypt"),
        (scrypt_crypt(".", "/....", "/...."), "(log2 of N) is 0"),
        (scrypt_crypt("z", "/....", "/...."), "--max_scrypt_work"),
        (scrypt_crypt("/", ".....", "/...."), "r is 0"),
        (scrypt_crypt("/", "zzzzz", "/...."), "--max_scrypt_work"),
        (scrypt_crypt("/", "/....", "....."), "p is 0"),
        (scrypt_crypt("/", "/....", "zzzzz"), "--max_scrypt_work"),
        (scrypt_crypt("z", "zzzzz", "zzzzz"), "r times p"),
        (crypt("$y$zzzzzz9T"), "flavour"),
        (crypt("$y$..T"), "(log2 of N) is 1"),
        (crypt("$y$jzzzzzzT"), "(log2 of N)"),
        (crypt("$y$j9zzzzzz"), "r times p"),
        (crypt("$y$j9Tzzzzzz"), "upgrades or a ROM"),
        (crypt("$y$/9T.zzzzzz"), "r times p"),
        (crypt("$y$j9T/zzzzzz"), "--max_scrypt_work"),
    ],
)
def test_a_stored_parameter_beyond_its_limit_is_named(client, stored, cause):
    refusal = failure(client.Verify, password="x", hash=stored)
    assert refusal.reason and cause in refusal.message


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (phc(f"$argon2id$v=19$m={U32},t={U32},p=16777215"), "MEMORY_LIMIT"),
        (phc("$scrypt$ln=63,r=1024,p=1048575"), "COST_LIMIT"),
        (phc(f"$pbkdf2-sha256${U32}"), "OVERLOADED"),
        (bcrypt("31"), "OVERLOADED"),
        (crypt("$6$rounds=999999999", 86), "OVERLOADED"),
        (phpass("S"), "OVERLOADED"),
        (crypt("$y$jkCT"), "COST_LIMIT"),
        (crypt("$y$j1./yzzzz"), "OVERLOADED"),
    ],
)
def test_the_largest_hashes_are_refused_with_no_cost_limit(unlimited, stored, reason):
    assert failure(unlimited.Verify, 10, password="x", hash=stored).reason == reason


# Policies and flags


@pytest.mark.parametrize(
    ("policy", "over"),
    [
        ("argon2id:m={},t=1,p=1", 4194305),
        ("argon2id:m=8,t={},p=1", 524289),
        ("argon2id:m=8200,t=1,p={}", 1025),
        ("scrypt:ln={},r=8,p=1", 23),
        ("scrypt:ln=1,r={},p=1", 1025),
        ("scrypt:ln=1,r=1,p={}", 65537),
        ("bcrypt:cost={}", 17),
        ("pbkdf2-sha256:i={}", 10_000_001),
    ],
)
def test_a_policy_beyond_a_limit_stops_start_up(policy, over):
    for value in (0, over, U32, 2**32 + 1, 2**64 + 1):
        flag = f"--policy={policy.format(value)}"
        assert_fails_in_one_line([flag], flag)


COUNT = ("0", "1", "1000000", "1000001")
TIME = ("-1ns", "0", "480h", "480h1ns")

# Under the least value, the least, the most, and over. None is an end at which
# no test could run.
SERVER_FLAGS = {
    "--workers": ("0", "1", None, "1025"),
    "--memory": ("0", "256KiB", None, "16TiB"),
    "--failure_floor": ("-1ns", "0", "10s", "10s1ns"),
    "--max_held": COUNT,
    "--max_queued": COUNT,
    "--max_streams": COUNT,
    "--max_connections": COUNT,
    "--max_queue_time": ("999us", "1ms", "480h", "480h1ns"),
    "--max_request_size": ("1023", "1KiB", "256MiB", "268435457"),
    "--max_message_memory": ("4194303", "4MiB", "1TiB", "1099511627777"),
    "--max_connection_age": ("999us", None, "480h", "480h1ns"),
    "--slow_call_time": TIME,
    "--drain_delay": ("-1ns", "0", None, "480h1ns"),
    "--drain_timeout": TIME,
    **{flag: ("-1", None, U64, U64 + 1) for flag in COST_FLAGS},
}

COMMAND_FLAGS = {
    "--max_hash_length": ("reseal", ["-1", U32 + 1]),
    "--latency": ("calibrate", ["0", "10s1ns", "inf"]),
    "--logins_per_second": ("calibrate", ["0", "100001", "inf", "nan"]),
    "--trial_time": ("calibrate", ["-1ns", "24h1ns", "inf"]),
}


def test_every_numeric_flag_has_a_row():
    numeric = re.findall(r"^  (--\w+)=(?:auto|\d\w*)$", HELP, re.MULTILINE)
    assert {*numeric} == {*SERVER_FLAGS, *COMMAND_FLAGS, "--isa", "--pin"}


@pytest.mark.parametrize("flag", SERVER_FLAGS)
def test_a_flag_beyond_its_range_stops_start_up(flag):
    under, _, _, over = SERVER_FLAGS[flag]
    for value in (under, over, "inf", 10**30):
        assert_fails_in_one_line([f"{flag}={value}"], flag[2:])


@pytest.mark.parametrize("end", [1, 2], ids=["least", "most"])
def test_a_server_runs_with_every_flag_at_one_end(start_daemon, end):
    flags = [f"{flag}={row[end]}" for flag, row in SERVER_FLAGS.items() if row[end]]
    client = start_daemon(*flags).client
    assert client.Hash(password="x").hash


@pytest.mark.parametrize("flag", COMMAND_FLAGS)
def test_a_flag_beyond_its_range_stops_its_command(flag):
    command, values = COMMAND_FLAGS[flag]
    for value in values:
        assert_fails_in_one_line([command, f"{flag}={value}"], flag[2:])
