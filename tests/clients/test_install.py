"""Each package installs into a new project, from a folder or a git URL, and works."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import ROOT

MODULE = "github.com/saltern/saltern/client/go"

PYTHON = """
import saltern, saltern.django
assert "installed" in saltern.__file__
client = saltern.Client()
print(client.verify("pw", client.hash("pw")).match)
"""

TYPESCRIPT = """
import { Client } from "@saltern/client";
const client = new Client();
console.log(await client.verify("pw", await client.hash("pw")));
// @ts-expect-error: the compiler catches a forgotten await.
export const forgetful = () => { if (client.verify("pw", null)) return; };
"""


def run(*command, cwd, env=None, stdin=""):
    result = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the clients, with nothing built in it."""
    folder = tmp_path_factory.mktemp("checkout")
    built = shutil.ignore_patterns("node_modules", "dist", "__pycache__", ".*_cache")
    shutil.copytree(ROOT / "client", folder / "client", ignore=built)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main", cwd=folder)
    run(*git, "add", ".", cwd=folder)
    run(*git, "commit", "--no-gpg-sign", "--message=Clients", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def address(daemon, monkeypatch):
    monkeypatch.setenv("SALTERN_ADDRESS", daemon.address)


@pytest.mark.parametrize(
    "source", ["{}/client/python", "git+file://{}#subdirectory=client/python"]
)
def test_pip(checkout, tmp_path, source):
    install = ["install", "--no-deps", "--no-build-isolation", "--target=installed"]
    run(sys.executable, "-m", "pip", *install, source.format(checkout), cwd=tmp_path)
    assert run(sys.executable, "-c", PYTHON, cwd=tmp_path / "installed") == "True\n"
    assert (tmp_path / "installed/saltern/py.typed").exists()


@pytest.mark.parametrize("source", ["tarball", "git"])
def test_node(checkout, tmp_path, source):
    (tmp_path / "package.json").write_text("{}")
    if source == "git":
        # npm cannot install a repository's subfolder.
        commit = run("git", "rev-parse", "HEAD", cwd=checkout).strip()
        package = f"git+file://{checkout}#{commit}&path:/client/node"
        builds = f'"@saltern/client@{package}": true, protobufjs: false'
        allowed = f"allowBuilds: {{{builds}}}"
        (tmp_path / "pnpm-workspace.yaml").write_text(allowed)
        install = ["npx", "--yes", "pnpm@10.34.11", "add", "--store-dir=store"]
    else:
        pack = ["npm", "pack", "--silent", ROOT / "client/node"]
        package = run(*pack, cwd=tmp_path).strip()
        install = ["npm", "install", "--no-audit"]
    run(*install, "--prefer-offline", package, cwd=tmp_path)
    (tmp_path / "main.mts").write_text(TYPESCRIPT)
    tsc = ROOT / "client/node/node_modules/.bin/tsc"
    run(
        tsc,
        "--strict",
        "--skipLibCheck",
        "--module",
        "node20",
        "main.mts",
        cwd=tmp_path,
    )
    assert run("node", "main.mjs", cwd=tmp_path) == "true\n"


@pytest.mark.parametrize("source", ["folder", "git"])
def test_go(checkout, daemon, tmp_path, source):
    shutil.copy(ROOT / "tests/clients/drivers/driver.go", tmp_path)
    shutil.copy(ROOT / "client/go/go.sum", tmp_path)
    env = {
        "GOPRIVATE": "github.com/saltern",
        # git fetches the module from the checkout, and can reach nothing else.
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.file://{checkout}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/saltern/saltern",
    }
    run("go", "mod", "init", "application", cwd=tmp_path)
    if source == "git":
        commit = run("git", "rev-parse", "HEAD", cwd=checkout).strip()
        run("go", "get", f"{MODULE}@{commit}", cwd=tmp_path, env=env)
    else:
        replace = f"-replace={MODULE}={checkout}/client/go"
        run("go", "mod", "edit", f"-require={MODULE}@v0.0.0", replace, cwd=tmp_path)
        run("go", "mod", "tidy", cwd=tmp_path)
    command = ["go", "run", ".", daemon.address, "5000"]
    answer = run(*command, cwd=tmp_path, env=env, stdin="1\thash\tpw\t\t0\t1\n")
    assert answer.startswith("1\thash\t$argon2id$")
