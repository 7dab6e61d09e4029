"""A real Django project on PostgreSQL, with an existing PBKDF2 table."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import django
import pytest
import saltern
from django.conf import settings
from django.contrib import auth
from django.contrib.auth import hashers
from django.core import mail, management
from django.core.exceptions import ImproperlyConfigured
from django.db import connections
from django.test import Client, override_settings
from harness import ROOT, run_salternd
from postgres import postgres

STOCK_HASHERS = django.conf.global_settings.PASSWORD_HASHERS
DEFAULT_POLICY = "--policy=argon2id:m=65536,t=3,p=4", "--memory=160MiB"


@pytest.fixture(scope="module", autouse=True)
def site():
    with postgres() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITE_DATABASE", folder)
        patch.setenv("DJANGO_SETTINGS_MODULE", "django_site.settings")
        django.setup()
        management.call_command("migrate", verbosity=0)
        yield
        connections.close_all()


@pytest.fixture(autouse=True)
def table(daemon):
    users().delete()
    for name in "ann", "bob":
        old = hashers.PBKDF2PasswordHasher().encode(f"{name}-pw", "s" * 22, 1000)
        users().create(username=name, email=f"{name}@example.invalid", password=old)
    with using(daemon):
        yield


@pytest.fixture
def keyring(tmp_path):
    path = tmp_path / "keyring"
    path.write_text(run_salternd("keygen").stdout)
    return f"--keyring={path}"


def using(daemon, **more):
    return override_settings(SALTERN={"ADDRESS": daemon.address, "TIMEOUT": 30, **more})


def users():
    return auth.get_user_model().objects.all()


def row(name="ann"):
    return users().get(username=name).password


def set_row(value):
    users().filter(username="ann").update(password=value)


def verifies(daemon):
    return daemon.metrics().value("saltern_calls_total", method="Verify")


def log_in(name="ann", password="ann-pw"):
    """Returns the browser if it got a session that works."""
    browser = Client()
    browser.post("/login/", {"username": name, "password": password})
    return browser if logged_in(browser) else None


def logged_in(browser):
    return browser.get("/accounts/profile/").content.decode()


class Browser:
    """Talks HTTP to gunicorn."""

    def __init__(self):
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
        )

    def get(self, url, data=None):
        with self._opener.open(url, data, timeout=30) as response:
            return response.read().decode()

    def log_in(self, site, name, password):
        token = self.get(f"{site}/login/")
        form = {"username": name, "password": password, "csrfmiddlewaretoken": token}
        return self.get(f"{site}/login/", urllib.parse.urlencode(form).encode())


@contextlib.contextmanager
def gunicorn(**env):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        flags = ["--preload", "--workers=2", f"--bind=fd://{listener.fileno()}"]
        process = subprocess.Popen(
            [sys.executable, "-m", "gunicorn", "--no-control-socket", *flags]
            + ["django_site.wsgi"],
            cwd=Path(__file__).parent,
            env=os.environ | env,
            pass_fds=[listener.fileno()],
        )
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.terminate()
            process.wait()


def test_table_is_upgraded_under_gunicorn_and_still_works_without_saltern(start_daemon):
    set_row(hashers.PBKDF2PasswordHasher().encode("ann-pw", "s" * 22))
    daemon, ann = start_daemon(*DEFAULT_POLICY), Browser()
    with gunicorn(SALTERN_ADDRESS=daemon.address) as site:
        assert "correct username" in Browser().log_in(site, "ann", "bob-pw")
        assert row().startswith("pbkdf2_sha256$")
        assert ann.log_in(site, "ann", "ann-pw") == "ann"
        with ThreadPoolExecutor(4) as pool:
            pages = pool.map(
                lambda _: Browser().log_in(site, "bob", "bob-pw"), range(4)
            )
            assert list(pages) == ["bob"] * 4
    for name in "ann", "bob":
        assert row(name).startswith("argon2$argon2id$v=19$m=65536,t=3,p=4$")

    daemon.stop()
    with gunicorn(DJANGO_SETTINGS_MODULE="django_site.stock_settings") as site:
        assert ann.get(f"{site}/accounts/profile/") == "ann"
        assert "correct username" in Browser().log_in(site, "bob", "ann-pw")
        assert Browser().log_in(site, "bob", "bob-pw") == "bob"


@pytest.mark.parametrize("kind", ["wrong", "unknown", "locked", "inactive"])
def test_failed_login_is_one_verify_and_no_local_hash(daemon, monkeypatch, kind):
    monkeypatch.delattr(hashers, "pbkdf2")
    if kind == "locked":
        set_row(hashers.make_password(None))
    users().update(is_active=kind != "inactive")
    attempt = {"wrong": ("ann", "no"), "unknown": ("eve", "no")}.get(kind, ())
    before, old = verifies(daemon), row()
    assert not log_in(*attempt)
    assert verifies(daemon) == before + 1
    assert row() == old


def test_huge_password_is_a_failed_login_not_a_server_error():
    assert not log_in("ann", "x" * 500_000)


def test_outage_is_an_error_not_a_verdict(short_path):
    absent = override_settings(SALTERN={"ADDRESS": f"unix:{short_path}/absent"})
    with absent, pytest.raises(saltern.UnavailableError):
        log_in()


@pytest.mark.parametrize("racing_password", ["reset-pw", "ann-pw"])
def test_upgrade_never_overwrites_a_row_that_changed(monkeypatch, racing_password):
    racing_row, verify = hashers.make_password(racing_password), saltern.Client.verify

    def verify_then_lose_the_race(*args, **kwargs):
        result = verify(*args, **kwargs)
        set_row(racing_row)
        return result

    monkeypatch.setattr(saltern.Client, "verify", verify_then_lose_the_race)
    assert bool(log_in()) == (racing_password == "ann-pw")
    assert row() == racing_row


def test_check_password_never_writes():
    for stored in row(), hashers.make_password("ann-pw"):
        set_row(stored)
        assert users().get(username="ann").check_password("ann-pw")
        assert not users().get(username="ann").check_password("no")
        assert row() == stored


def test_second_login_keeps_the_row_and_the_first_session():
    first, upgraded = log_in(), row()
    assert log_in()
    assert row() == upgraded
    assert logged_in(first)


def test_async_login_goes_through_saltern():
    user = asyncio.run(auth.aauthenticate(username="ann", password="ann-pw"))
    assert user.password == row()
    assert row().startswith("argon2$")


def test_sealed_row_fits_the_column(start_daemon, keyring):
    with using(start_daemon(keyring, *DEFAULT_POLICY)):
        assert log_in()
        sealed = row()
        assert sealed.startswith("$seal") and len(sealed) <= 128
        assert log_in() and not log_in("ann", "no")
        assert hashers.check_password("ann-pw", sealed)
        assert hashers.identify_hasher(sealed).safe_summary(sealed) == {
            "algorithm": "seal1"
        }


@pytest.mark.parametrize("policy", ["argon2id:m=256,t=1,p=1", "bcrypt:cost=4"])
def test_manuals_steps_give_a_sealed_table_back_to_stock_django(
    start_daemon, keyring, policy
):
    def convert(command):
        for user in users():
            result = run_salternd(command, keyring, stdin=user.password)
            assert result.returncode == 0
            users().filter(pk=user.pk).update(password=result.stdout.strip())

    with using(start_daemon(keyring, f"--policy={policy}")):
        assert log_in()
        convert("reseal")
        assert row("ann").startswith("$seal") and row("bob").startswith("$seal")
        convert("unseal")
        assert hashers.check_password("ann-pw", row())
    manual = (ROOT / "docs/django.md").read_text()
    prefixing = manual.rpartition("```python")[2].partition("```")[0]
    for _ in range(2):
        management.call_command("shell", command=prefixing)
    with override_settings(
        PASSWORD_HASHERS=[*STOCK_HASHERS, f"{hashers.__name__}.BCryptPasswordHasher"],
    ):
        assert hashers.check_password("ann-pw", row("ann"))
        assert hashers.check_password("bob-pw", row("bob"))


@pytest.mark.parametrize("sealed", [False, True])
def test_password_change_and_reset(start_daemon, keyring, sealed):
    def new(password):
        return {"new_password1": password, "new_password2": password}

    with using(start_daemon(*[keyring] * sealed)):
        browser = log_in()
        browser.post("/password_change/", {"old_password": "no", **new("stolen")})
        browser.post("/password_change/", {"old_password": "ann-pw", **new("changed")})
        assert logged_in(browser)
        assert log_in("ann", "changed") and not log_in("ann", "ann-pw")

        browser = Client()
        browser.post("/password_reset/", {"email": "ann@example.invalid"})
        browser.post(browser.get(mail.outbox[-1].body).url, new("reset"))
        assert log_in("ann", "reset") and not log_in("ann", "changed")
        assert row().startswith("$seal" if sealed else "argon2$")


def test_verify_only_writes_nothing_that_is_not_stock(daemon):
    old, before = row(), verifies(daemon)
    with using(daemon, VERIFY_ONLY=True):
        assert log_in() and not log_in("ann", "no")
        assert hashers.make_password("new").startswith("pbkdf2_sha256$")
    assert verifies(daemon) == before + 2
    assert row() == old


def test_backend_without_the_hasher_stores_nothing():
    old = row()
    with override_settings(PASSWORD_HASHERS=STOCK_HASHERS):
        assert log_in()
    assert row() == old


def test_misspelt_setting_is_refused(daemon):
    refused = pytest.raises(ImproperlyConfigured, match="VERIFYONLY")
    with using(daemon, VERIFYONLY=True), refused:
        log_in()


def test_bcrypt_policy_is_spelt_for_stock_django(start_daemon):
    with using(start_daemon("--policy=bcrypt:cost=4")):
        stored = hashers.make_password("pw")
        assert hashers.check_password("pw", stored)
    assert hashers.BCryptPasswordHasher().verify("pw", stored)


def test_policy_that_django_cannot_read_is_never_stored(start_daemon):
    old = row()
    with using(start_daemon("--policy=scrypt:ln=4,r=8,p=1")):
        assert log_in()
        with pytest.raises(ImproperlyConfigured, match="--policy"):
            hashers.make_password("pw")
    assert row() == old


def test_row_that_only_the_projects_hasher_reads_is_upgraded():
    md5 = "django.contrib.auth.hashers.MD5PasswordHasher"
    with override_settings(PASSWORD_HASHERS=[*settings.PASSWORD_HASHERS, md5]):
        set_row(hashers.make_password("ann-pw", hasher="md5"))
        assert not log_in("ann", "no")
        assert log_in()
    assert row().startswith("argon2$")
