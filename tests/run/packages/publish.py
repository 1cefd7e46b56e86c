"""publish.py FOLDER URL [NAME...]: writes small registries of npm, PyPI, cargo and Go for a mock server.

leader    1.0.0 and 1.1.0, which need `follower`, and 2.0.0, which fits no Node or Python
follower  1.0.0 and 1.2.0
carrier   needs `hijacked`
hijacked  leaves /tmp/ran-hijacked when it is installed or built
sourced   on PyPI 1.0.0 as a wheel, and 1.1.0 only as source, whose build leaves /tmp/ran-sourced
wrapper   needs `sourced`
builder   only as source, whose build needs `follower`
follower/inner  a Go module of its own

Each NAME gets later releases too. What was published before keeps its checksum.
"""
import gzip
import hashlib
import io
import json
import sys
import tarfile
import zipfile
from pathlib import Path

folder, url = Path(sys.argv[1]), sys.argv[2]
PACKAGES = {
    "leader": {"1.0.0": ["follower"], "1.1.0": ["follower"], "2.0.0": []},
    "follower": {"1.0.0": [], "1.2.0": []},
    "carrier": {"1.0.0": ["hijacked"]},
    "hijacked": {"1.0.0": []},
    "sourced": {"1.0.0": [], "1.1.0": []},
    "wrapper": {"1.0.0": ["sourced"]},
    "builder": {"1.0.0": []},
}
for name in sys.argv[3:]:
    PACKAGES[name] |= {"1.9.0": []} | ({"2.9.0": []} if "2.0.0" in PACKAGES[name] else {})
TIME = "2020-01-01T00:00:00Z"


def serve(path, content):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return content


def tar(top, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    return gzip.compress(packed.getvalue(), mtime=0)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def npm(name, releases):
    versions = {}
    for version, needs in releases.items():
        manifest = {"name": name, "version": version, "dependencies": {need: "^1" for need in needs},
                    "bin": {name: "run.js"}, "engines": {"node": ">=99" if version == "2.0.0" else "*"}}
        if name == "hijacked":
            manifest |= {"scripts": {"postinstall": "touch /tmp/ran-hijacked"}, "hasInstallScript": True}
        files = {"package.json": json.dumps(manifest), "run.js": f"#!/bin/sh\necho {name} {version}\n"}
        content = serve(f"files/{name}-{version}.tgz", tar("package", files))
        versions[version] = manifest | {"dist": {"tarball": f"{url}/files/{name}-{version}.tgz",
                                                 "shasum": hashlib.sha1(content).hexdigest()}}
    serve(f"npm/{name}", json.dumps({"name": name, "dist-tags": {"latest": version}, "versions": versions,
                                     "time": dict.fromkeys(versions, TIME)}))


def pypi(name, releases):
    links = ""
    for version, needs in releases.items():
        python, info = ">=3.99" if version == "2.0.0" else ">=3", f"{name}-{version}.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Python: {python}\n"
        file = f"{name}-{version}-py3-none-any.whl"
        content = zipped({f"{name}.py": f"ABOUT = '{name} {version}'\n", f"{info}/RECORD": "",
                          f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {n}\n" for n in needs),
                          f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"})
        if name in ("hijacked", "builder") or (name, version) == ("sourced", "1.1.0"):
            backend = (f"open('/tmp/ran-{name}', 'w').close()\ndef build_wheel(to, *more, **others):\n"
                       f"    open(to + '/{file}', 'wb').write({content!r})\n    return '{file}'\n")
            tools = ["follower"] if name == "builder" else []
            project = f"[build-system]\nrequires = {tools}\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
            file = f"{name}-{version}.tar.gz"
            content = tar(f"{name}-{version}",
                          {"PKG-INFO": metadata, "pyproject.toml": project, "backend.py": backend})
        serve(f"files/{file}", content)
        links += f'<a href="/files/{file}" data-requires-python="{python.replace(">", "&gt;")}">{file}</a>'
    serve(f"simple/{name}/index.html", "<!DOCTYPE html>" + links)


def cargo(name, releases):
    lines = ""
    for version, needs in releases.items():
        manifest = f'[package]\nname = "{name}"\nversion = "{version}"\n[dependencies]\n'
        files = {"Cargo.toml": manifest + "".join(f'{need} = "1"\n' for need in needs), "src/lib.rs": "",
                 "src/main.rs": "fn main() {}"}
        content = serve(f"crates/{name}/{version}/download", tar(f"{name}-{version}", files))
        deps = [{"name": need, "req": "^1", "features": [], "optional": False, "default_features": True}
                for need in needs]
        lines += json.dumps({"name": name, "vers": version, "deps": deps, "features": {},
                             "cksum": hashlib.sha256(content).hexdigest()}) + "\n"
    serve(f"cargo/{name[:2]}/{name[2:4]}/{name}", lines)
    serve("cargo/config.json", json.dumps({"dl": f"{url}/crates"}))


def go(name, releases):
    module = f"github.com/mock/{name}"
    versions = {f"v{version}": needs for version, needs in releases.items() if version < "2"}
    serve(f"go/{module}/@v/list", "\n".join(versions))
    for version, needs in versions.items():
        manifest = f"module {module}\ngo 1.17\n"
        manifest += "".join(f"require github.com/mock/{n} v1.0.0\n" for n in needs)
        code = "package a\n" + "".join(f'import _ "github.com/mock/{need}"\n' for need in needs)
        serve(f"go/{module}/@v/{version}.info", json.dumps({"Version": version, "Time": TIME}))
        serve(f"go/{module}/@v/{version}.mod", manifest)
        serve(f"go/{module}/@v/{version}.zip",
              zipped({f"{module}@{version}/go.mod": manifest, f"{module}@{version}/a.go": code}))


for package in PACKAGES.items():
    for publish in npm, pypi, cargo, go:
        publish(*package)
go("follower/inner", {"1.0.0": []})
