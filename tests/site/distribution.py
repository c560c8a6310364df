"""A stand-in for Pyodide's distribution of libraries, and servers of the tests' own."""

import gzip
import hashlib
import json
from contextlib import contextmanager
from threading import Thread

from book.layout import SITE
from book.tools import libraries, read, runtime
from tests.masters import zipped

LOCK = "pyodide-lock.json"


def carried(part):
    return SITE / "runtime" / json.loads((SITE / "runtime/sources.json").read_text())[part]


def distribution(**special):
    """Return a lock file and its wheels, by name. All but NumPy are empty packages.

    So only their arrival is tested. ``special`` gives other bytes for some, with a right hash.
    """
    lock, files = json.loads((carried("pyodide") / LOCK).read_text()), {}
    wanted = libraries.files(carried("pyodide") / LOCK)
    special = {"numpy": carried("numpy").read_bytes()} | special
    for name, package in lock["packages"].items():
        if package["file_name"] in wanted:
            contents = {f"{module}/__init__.py": b"source = 'far'" for module in package["imports"]}
            metadata = f"Name: {name}\nVersion: 1\n".encode()
            contents[f"{name.replace('-', '_')}-1.dist-info/METADATA"] = metadata
            files[package["file_name"]] = wheel = special.get(name) or zipped(contents)
            package["sha256"] = hashlib.sha256(wheel).hexdigest()
    return files | {LOCK: json.dumps(lock).encode()}


def leave_libraries_to_the_cdn(context):
    """Whatever this build could reach, have the site say that it carries NumPy alone."""
    sources = json.loads((SITE / "runtime/sources.json").read_text())
    sources["libraries"] = runtime.CDN["pyodide"]
    context.route("**/sources.json", lambda route: route.fulfill(json=sources))


def play_the_cdn(context, files):
    """Answer for the CDN, with these files and the site's. Return the names that are asked for."""
    served = set()
    wasm = gzip.decompress((carried("pyodide") / f"{runtime.WASM}.gzip").read_bytes())
    files = files | {runtime.WASM: wasm}

    def answer_for(part):
        def serve(route):
            served.add(name := route.request.url.removeprefix(runtime.CDN[part]))
            path = carried(part) / name.replace(".mjs", ".js")
            content = {"body": files[name]} if name in files else {"path": path}
            route.fulfill(**content, headers={"Access-Control-Allow-Origin": "*"})

        context.route(f"{runtime.CDN[part]}**", serve)

    answer_for("pyodide")
    answer_for("codemirror")
    context.route(f"**/runtime/*/{LOCK}", lambda route: route.fulfill(body=files[LOCK]))
    return served


@contextmanager
def serving(folder):
    """Serve a folder on the loopback address, and give its address."""
    with read.server(0, folder) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
