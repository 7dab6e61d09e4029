"""Drives the Python clients, as tests/clients/driver.py describes."""

import asyncio
import functools
import sys
from concurrent.futures import ThreadPoolExecutor

import saltern

flavour, address, timeout_ms, *tls = sys.argv[1:]
client = {"python": saltern.Client, "asyncio": saltern.AsyncClient}[flavour](
    address, timeout=int(timeout_ms) / 1000, tls=saltern.Tls(*tls) if tls else None
)
KINDS = {
    saltern.InvalidRequestError: "invalid",
    saltern.RefusedError: "refused",
    saltern.UnavailableError: "unavailable",
    saltern.SalternError: "other",
}


async def run(repeats, method, *args, **kwargs):
    call = functools.partial(method, *args, **kwargs)
    if flavour == "python":
        return await asyncio.to_thread(lambda: [call() for _ in range(repeats)][-1])
    for _ in range(repeats - 1):
        await call()
    return await asyncio.create_task(call())


async def answer(operation, password, stored, width, repeats):
    options = {"max_hash_length": int(width)}
    call = functools.partial(run, int(repeats))
    try:
        if operation == "hash":
            return "hash", await call(client.hash, password, **options)
        options["skip_upgrade"] = operation == "check"
        result = await call(client.verify, password, stored or None, **options)
        return "match" if result else "mismatch", result.upgraded_hash or ""
    except saltern.SalternError as error:
        return KINDS[type(error)], error.reason.value if error.reason else ""


async def reply(number, *request):
    print(number, *await answer(*request), sep="\t", flush=True)


async def main():
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64))
    tasks = []
    while line := await asyncio.to_thread(sys.stdin.readline):
        tasks.append(asyncio.create_task(reply(*line[:-1].split("\t"))))
    await asyncio.gather(*tasks)


asyncio.run(main())
