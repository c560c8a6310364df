"""The scripts' bundle, the runtime's cache and the server of make read."""

import hashlib
import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from threading import Thread

import pytest

from book.layout import ROOT
from book.tools import libraries, read, runtime, scripts
from book.tools.lock import build_lock
from tests.masters import write_files
from tests.site.distribution import serving


def test_a_bundle_has_each_module_once_and_before_its_users(tmp_path):
    (tmp_path / "a.js").write_text("export const a = 1;\n")
    (tmp_path / "b.js").write_text('import { a } from "./a.js";\nexport const b = a;\n')
    (tmp_path / "c.js").write_text(
        'import {\n  b,\n} from "./b.js";\nimport { a } from "./a.js";\nc;\n'
    )
    words = " ".join(scripts.bundle(tmp_path / "c.js").split())
    assert words == '"use strict"; { const a = 1; const b = a; c; }'


def test_embedded_text_cannot_end_its_element():
    element = scripts.embedded(["</script><!--"])
    assert element.count("<") == 2
    assert json.loads(element[element.index("[") : element.rindex("<")]) == ["</script><!--"]


def test_a_broken_download_is_not_cached(tmp_path, monkeypatch, capsys):
    def half_done(package, folder):
        (folder / "half").touch()
        raise OSError("The line dropped.")

    monkeypatch.setattr(runtime, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(runtime, "_from_npm", half_done)
    runtime.install(tmp_path / "runtime")
    sources = json.loads((tmp_path / "runtime" / "sources.json").read_text())
    assert "The line dropped." in capsys.readouterr().out
    assert runtime.VERSIONS["pyodide"] in sources["pyodide"] == runtime.CDN["pyodide"]
    assert (tmp_path / "runtime" / sources["wheel"]).is_file()
    assert not list(runtime.CACHE.iterdir())


@pytest.fixture
def build_runtime(tmp_path, monkeypatch):
    """Install a runtime whose lock file has four packages, with the libraries of some mirror."""
    depends = {"scipy": ["Lazy_Loader"], "lazy-loader": ["numpy"], "numpy": [], "unused": []}
    packages = {
        name: {"file_name": f"{name}.whl", "imports": [name], "depends": others}
        | {"sha256": hashlib.sha256(name.encode()).hexdigest()}
        for name, others in depends.items()
    }
    write_files(tmp_path / "mirror", {f"{name}.whl": name.encode() for name in depends})

    def from_npm(package, folder):
        (folder / "pyodide-lock.json").write_text(json.dumps({"packages": packages}))

    monkeypatch.setattr(runtime, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(runtime, "_from_npm", from_npm)
    monkeypatch.setattr(runtime, "_numpy_from_pip", lambda folder: (folder / "numpy.whl").touch())
    monkeypatch.setattr(runtime, "build_wheel", lambda folder: folder / "package.whl")

    def install(mirror, name="runtime"):
        monkeypatch.setenv("BOOK_LIBRARIES", mirror)
        runtime.install(tmp_path / name)
        return json.loads((tmp_path / name / "sources.json").read_text())["libraries"]

    return install


def test_the_site_carries_the_libraries_and_what_they_depend_on(build_runtime, tmp_path):
    with serving(tmp_path / "mirror") as mirror:
        folder = build_runtime(mirror)
    names = sorted(path.stem for path in (tmp_path / "runtime" / folder).iterdir())
    assert names == ["lazy-loader", "numpy", "scipy"]
    assert build_runtime(mirror, "again") == folder  # from the cache
    assert build_runtime("", "without") == runtime.CDN["pyodide"]


@pytest.mark.parametrize("fault", ["hash", "404", "timed out"])
def test_without_every_library_whole_the_pages_use_the_cdn(
    build_runtime, tmp_path, monkeypatch, capsys, fault
):
    monkeypatch.setattr(libraries, "SILENT_SECONDS", 0.2 if fault == "timed out" else 60)
    (last := tmp_path / "mirror" / "numpy.whl").write_text("another")
    if fault == "404":
        last.unlink()
    with serving(tmp_path / "mirror") as mirror, socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}" if fault == "timed out" else mirror
        assert build_runtime(address) == runtime.CDN["pyodide"]
    assert fault in capsys.readouterr().out
    assert not list(tmp_path.glob("*/libraries-*"))


def test_a_second_build_waits_for_the_first(tmp_path):
    program = f"""from pathlib import Path
from book.tools.lock import build_lock
with build_lock(Path({str(tmp_path)!r})): print(Path({str(tmp_path / "done")!r}).exists())"""
    with build_lock(tmp_path):
        command = [sys.executable, "-c", program]
        second = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        assert "Waiting" in second.stdout.readline()
        (tmp_path / "done").touch()
    assert second.communicate()[0] == "True\n"


def test_the_server_is_for_this_computer_and_a_taken_port_is_explained(tmp_path, monkeypatch):
    for name in ("index.html", "worker.mjs"):
        (tmp_path / name).touch()
    with read.server(0, tmp_path) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", "/worker.mjs")
        with connection.getresponse() as reply:
            assert reply.headers["Content-Type"] == "text/javascript"
        monkeypatch.setattr(read, "SITE", tmp_path)
        monkeypatch.setattr(sys, "argv", ["read", str(server.server_port)])
        with pytest.raises(SystemExit, match="choose another port"):
            read.main()
        server.shutdown()
