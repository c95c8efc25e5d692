"""Servers on loopback: a web server with faults on demand, Common Crawl's layout on it, and two kinds of S3."""

import base64
import gzip
import hashlib
import json
import logging
import os
import re
import socket
import subprocess
import threading
import time
import uuid
import zlib
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

import boto3

HOST = "127.0.0.1"
MINIO = Path(__file__).parents[1] / ".tools/s3/bin/minio"
CREDENTIALS = {
    "AWS_ACCESS_KEY_ID": "lpdata-test-key",
    "AWS_SECRET_ACCESS_KEY": "lpdata-test-secret",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


def use_credentials(monkeypatch):
    for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.02)
    return result


def answers(port, path="/"):
    with suppress(OSError):
        connection = HTTPConnection(HOST, port, timeout=5)
        connection.request("GET", path, headers={"Connection": "close"})
        with connection.getresponse() as reply:
            return reply.status == 200
    return False


class Fault(NamedTuple):
    """What goes wrong with one request."""

    status: int | None = None  # refuse it
    headers: tuple[tuple[str, str], ...] = ()
    cut: int | None = None  # hang up after this many bytes of the body
    stall: threading.Event | None = None  # keep silent until this is set
    unanswered: bool = False  # do what it asks, and hang up without a word


class Request(NamedTuple):
    method: str
    path: str
    range: str | None
    time: float
    headers: dict[str, str]


class FaultyServer(ThreadingHTTPServer):
    """`faults[path]` are met by the next requests for the path, and `always[path]` by all after them."""

    request_queue_size = 64

    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.url = f"http://{HOST}:{self.server_port}"
        self.faults = defaultdict(deque)
        self.always = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up all the time."""

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        server = self.server
        path = unquote(urlsplit(self.path).path).lstrip("/")
        server.requests.append(Request(self.command, path, self.headers["Range"], time.monotonic(), dict(self.headers)))
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        fault = server.faults[path].popleft() if server.faults[path] else server.always.get(path, Fault())
        if fault.stall:
            fault.stall.wait()
        if fault.status:
            status, headers, body = fault.status, {"Content-Length": 0, **dict(fault.headers)}, b""
        else:
            status, headers, body = server.answer(self, path, sent)
        if not fault.unanswered:
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: fault.cut])
        self.close_connection = fault.unanswered or fault.cut is not None or "Content-Length" not in headers

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = respond


class WebServer(FaultyServer):
    """Serves `files[path]`."""

    def __init__(self):
        super().__init__()
        self.files = {}
        self.honours_ranges = self.tells_length = True

    def answer(self, request, path, sent):
        if path not in self.files:
            return 404, {"Content-Length": 0}, b""
        status, body = 200, memoryview(self.files[path])
        headers = {"ETag": f'"{zlib.crc32(body)}"'}
        if self.honours_ranges and (span := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers["Range"] or "")):
            first, last = int(span[1]), min(int(span[2] or len(body)), len(body) - 1)
            if first > last:
                return 416, {"Content-Length": 0}, b""
            headers["Content-Range"] = f"bytes {first}-{last}/{len(body)}"
            status, body = 206, body[first : last + 1]
        return status, headers | ({"Content-Length": len(body)} if self.tells_length else {}), body


class CommonCrawl(WebServer):
    def __init__(self):
        super().__init__()
        self.settings = {"base_url": self.url, "index_url": f"{self.url}/collinfo.json"}
        self.crawls = ["CC-MAIN-2008-2009", "CC-MAIN-2009-2010", "CC-MAIN-2012"]

    def publish(self, crawl, shards, segments=2):
        """Add a crawl whose WARC files hold these bytes, and return their paths."""
        paths = sorted(
            f"crawl-data/{crawl}/segments/17079474{number % segments:05}.0/warc/CC-MAIN-{number:05}.warc.gz"
            for number in range(len(shards))
        )
        self.files.update(zip(paths, shards, strict=True))
        self.files[f"crawl-data/{crawl}/warc.paths.gz"] = gzip.compress("\n".join([*paths, ""]).encode(), 1)
        self.crawls.append(crawl)
        self.files["collinfo.json"] = json.dumps([{"id": name} for name in sorted(self.crawls, reverse=True)]).encode()
        return paths


class Relay(FaultyServer):
    """Stands in front of an S3 server. Paths are `bucket/key`."""

    def __init__(self, server):
        super().__init__()
        self._port = server.port
        self.hidden_headers = set()
        self.allowed_prefix = None  # as in a policy that allows `PREFIX*` alone, for listings too
        self.needs_content_md5 = False

    def answer(self, request, path, sent):
        query = parse_qs(urlsplit(request.path).query, keep_blank_values=True)
        md5 = base64.b64encode(hashlib.md5(sent).digest()).decode()
        if self.needs_content_md5 and "delete" in query and request.headers["Content-MD5"] != md5:
            return _s3_error(request, 400, "MissingContentMD5")
        if self.allowed_prefix is None or "delete" in query:
            return self._forward(request, sent)
        key = path.partition("/")[2] or query.get("prefix", [""])[0]
        if not key.startswith(self.allowed_prefix):
            return _s3_error(request, 403, "AccessDenied")
        answer = self._forward(request, sent)
        return _s3_error(request, 403, "AccessDenied") if answer[0] == 404 else answer

    def _forward(self, request, sent):
        hidden = {"Expect", *self.hidden_headers}
        headers = {name: value for name, value in request.headers.items() if name not in hidden}
        upstream = HTTPConnection(HOST, self._port)
        upstream.request(request.command, request.path, sent, headers | {"Connection": "close"})
        with upstream.getresponse() as reply:
            body = reply.read()
        headers = {name: value for name, value in reply.getheaders() if name != "Transfer-Encoding"}
        return reply.status, {"Content-Length": len(body)} | headers, body


def _s3_error(request, status, code):
    body = b"" if request.command == "HEAD" else f"<Error><Code>{code}</Code></Error>".encode()
    return status, {"Content-Length": len(body)}, body


class InstanceMetadata(WebServer):
    """Hands out the test credentials as a machine's role."""

    ROLES = "latest/meta-data/iam/security-credentials/"

    def __init__(self):
        super().__init__()
        role = {
            "AccessKeyId": CREDENTIALS["AWS_ACCESS_KEY_ID"],
            "SecretAccessKey": CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
            "Token": "session",
            "Expiration": "2999-01-01T00:00:00Z",
        }
        self.files = {"latest/api/token": b"token", self.ROLES: b"role", f"{self.ROLES}role": json.dumps(role).encode()}


class S3Server:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        keys = CREDENTIALS["AWS_ACCESS_KEY_ID"], CREDENTIALS["AWS_SECRET_ACCESS_KEY"]
        self.client = boto3.Session(*keys, region_name="us-east-1").client("s3", endpoint_url=self.url)

    def new_bucket(self, name=None):
        name = name or uuid.uuid4().hex
        self.client.create_bucket(Bucket=name)
        return f"s3://{name}"


@contextmanager
def moto():
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    s3 = S3Server()
    server = ThreadedMotoServer(HOST, s3.port, verbose=False)
    server.start()
    try:
        yield s3
    finally:
        server.stop()


class Minio(S3Server):
    """Keeps its address and data through `kill` and `start`."""

    def __init__(self, folder):
        assert MINIO.exists(), "run scripts/install_s3_server.sh first"
        super().__init__()
        self._folder = folder

    def start(self):
        environment = {
            "HOME": str(self._folder),
            "PATH": os.environ["PATH"],
            "MINIO_ROOT_USER": CREDENTIALS["AWS_ACCESS_KEY_ID"],
            "MINIO_ROOT_PASSWORD": CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
        }
        command = [MINIO, "server", "--quiet", "--address", f"{HOST}:{self.port}", self._folder / "data"]
        with (self._folder / "minio.log").open("a") as log:
            self._process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        wait_until(lambda: answers(self.port, "/minio/health/cluster"), "MinIO")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
