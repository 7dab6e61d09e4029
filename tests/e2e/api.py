"""A plain gRPC client, made from the protos as any user's would be."""

import functools
import subprocess
import tempfile
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, message_factory

ROOT = Path(__file__).resolve().parents[2]

# Long enough for a sanitizer build on a busy machine.
PATIENCE = 60


@functools.cache
def _compiled():
    """Message classes by name, and (path, description) by method name.

    They stay out of sys.modules, where they would clash with the packages
    `grpc` and `saltern`.
    """
    protos = ROOT / "proto"
    with tempfile.NamedTemporaryFile() as out:
        subprocess.run(
            ["protoc", f"-I{protos}", f"-o{out.name}", *protos.rglob("*.proto")],
            check=True,
        )
        files = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
    methods = {
        method.name: (f"/{file.package}.{service.name}/{method.name}", method)
        for file in files
        for service in file.service
        for method in service.method
    }
    return message_factory.GetMessages(files), methods


def messages(name):
    """The classes of a method's request and response."""
    classes, methods = _compiled()
    _, method = methods[name]
    return [classes[full[1:]] for full in (method.input_type, method.output_type)]


def request_types():
    """The descriptor of each method's request, by the method's name."""
    _, methods = _compiled()
    return {name: messages(name)[0].DESCRIPTOR for name in methods}


class Client:
    """Each method of each service, taking the request's fields as keywords.

    Enums are given by name and nested messages as dicts:

        client.DeriveKey(length=32, scrypt={"n": 16, "r": 1, "p": 1}).key
    """

    def __init__(self, address, credentials=None, options=()):
        # Channels would otherwise share connections, and use a proxy.
        options = [
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.enable_http_proxy", 0),
            *options,
        ]
        if credentials:
            self.channel = grpc.secure_channel(address, credentials, options)
        else:
            self.channel = grpc.insecure_channel(address, options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()

    def __getattr__(self, name):
        return functools.partial(self.call, name)

    def call(self, name, /, timeout=PATIENCE, **fields):
        method, request = self._prepare(name, fields)
        return method(request, timeout=timeout)

    def start(self, name, /, timeout=PATIENCE, **fields):
        """Returns a future."""
        method, request = self._prepare(name, fields)
        return method.future(request, timeout=timeout)

    def health(self, service=""):
        return health_name(self.call("Check", service=service))

    def _prepare(self, name, fields):
        _, methods = _compiled()
        path, method = methods[name]
        request, response = messages(name)
        channel = self.channel
        kind = channel.unary_stream if method.server_streaming else channel.unary_unary
        stub = kind(path, request.SerializeToString, response.FromString)
        return stub, request(**fields)


def health_name(response):
    return response.ServingStatus.Name(response.status)


class Failure:
    """How a call failed."""

    def __init__(self, error):
        self.trailers = dict(error.trailing_metadata() or ())
        self.code = error.code().name
        self.reason = self.trailers.get("saltern-reason")
        self.message = error.details()

    @property
    def kind(self):
        return self.code, self.reason


def failure(call, /, *args, **fields):
    """Makes a call that must fail."""
    try:
        call(*args, **fields)
    except grpc.RpcError as error:
        return Failure(error)
    raise AssertionError("the call succeeded")
