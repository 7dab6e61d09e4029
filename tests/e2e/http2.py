"""A bare HTTP/2 client, for what gRPC's own would not send or not show."""

import socket
import struct

from api import PATIENCE

DATA, HEADERS, RST_STREAM, SETTINGS = 0, 1, 3, 4
END_STREAM = ACK = 1
END_HEADERS = 4


def message(body):
    return struct.pack(">BI", 0, len(body)) + body


class Connection:
    """Carries one call, whose request must fit one frame."""

    def __init__(self, address):
        self.body = b""  # Of the reply.
        host, place = address.rsplit(":", 1)
        if host == "unix":
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.settimeout(PATIENCE)
            self._socket.connect(place)
        else:
            self._socket = socket.create_connection((host, place), PATIENCE)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._in = self._socket.makefile("rb")
        self._socket.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        self.send(SETTINGS)
        assert self.receive()[0] == SETTINGS
        self.send(SETTINGS, ACK)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._in.close()
        self._socket.close()

    def send(self, kind, flags=0, payload=b"", stream=0):
        header = struct.pack(">IBBI", len(payload), kind, flags, stream)[1:]
        self._socket.sendall(header + payload)

    def receive(self):
        """The next frame's kind and flags."""
        size, kind, flags, _ = struct.unpack(">IBBI", b"\0" + self._in.read(9))
        payload = self._in.read(size)
        if kind == DATA:
            self.body += payload
        return kind, flags

    def call(self, path, data, headers=None):
        self.begin(path, headers)
        return self.finish(data)

    def begin(self, path, headers=None):
        fields = {
            ":method": "POST",
            ":scheme": "http",
            ":path": path,
            ":authority": "localhost",
            "content-type": "application/grpc",
            "te": "trailers",
            **(headers or {}),
        }
        block = "".join(
            f"\0{len(name):c}{name}{len(value):c}{value}"
            for name, value in fields.items()
        )
        self.send(HEADERS, END_HEADERS, block.encode(), stream=1)

    def finish(self, data=b""):
        """The reply's HEADERS and DATA frames, by their kinds."""
        self.send(DATA, END_STREAM, data, stream=1)
        reply = []
        while True:
            kind, flags = self.receive()
            if kind in (HEADERS, DATA):
                reply.append(kind)
            if kind == RST_STREAM or (kind == HEADERS and flags & END_STREAM):
                return reply
