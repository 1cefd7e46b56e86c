"""Stops an installer before it builds an unreviewed source package. Python loads it as sitecustomize.

Building runs the package's code, and installers build to learn a package's dependencies. Allowing only wheels
would instead make them fall back to older versions. Most start each build in the unpacked folder, and uv
starts a Python there. The package, and then what was installed for its build, is written to
$SCRATCH/source, for safesh to review.
"""
import os
import re
import sys
from typing import Any

TEMPORARY = os.environ["SCRATCH"] + "/tmp"


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def package_in(folder: str) -> str:
    """NAME@VERSION, or nothing if the folder does not say, or is not named after what it says."""
    try:
        with open(os.path.join(folder, "PKG-INFO"), errors="replace") as metadata:
            fields = dict(re.findall(r"(?m)^(Name|Version): *(\S+)", metadata.read().split("\n\n")[0]))
        name = canonical(fields["Name"])
        # PDM names no folder after its package.
        is_named = name in canonical(folder) or "/pdm-build-" in folder
        return "{}@{}".format(name, fields["Version"]) if is_named else ""
    except (OSError, KeyError):
        return ""


def installed_for_build(top: str, source: str) -> "list[str]":
    """Each NAME@VERSION in the build environments below `top`."""
    found = []
    for folder, names, _ in os.walk(top):
        if folder.endswith("-packages"):
            found += [name[:-10].replace("-", "@") for name in names if name.endswith(".dist-info")]
        if folder.endswith("-packages") or folder == source:
            names.clear()
    return found


def guard(folder: str, environments: str) -> None:
    folder, scratch = os.path.realpath(folder), os.environ["SCRATCH"]
    is_own = any((folder + "/").startswith(top + "/") for top in (scratch, os.environ["SAFESH_WORKSPACE"]))
    builds = any(os.path.exists(os.path.join(folder, name)) for name in ("setup.py", "pyproject.toml"))
    if (is_own and not folder.startswith(TEMPORARY + "/")) or not builds:
        return
    package = package_in(folder)
    if package in os.environ["SAFESH_SOURCES"].split():
        return
    try:
        with open(scratch + "/source", "w") as source:
            source.write(package and " ".join([package] + installed_for_build(environments, folder)))
    finally:
        os._exit(1)


def audit(event: str, arguments: "tuple[Any, ...]") -> None:
    if event == "subprocess.Popen" and arguments[2]:
        guard(os.fsdecode(arguments[2]), TEMPORARY)


guard(os.getcwd(), sys.prefix)
sys.addaudithook(audit)
os.environ.pop("PIP_ONLY_BINARY", None)
