"""Switches off each guard listed in tests/guards/ in turn, and fails unless its test notices.

Usage: python3 tools/guards.py FOLDER [TEXT|...]   tries those whose names hold a TEXT, in a copy in FOLDER
       python3 tools/guards.py FOLDER COUNT        tries that many, at random, seeded by the commit's tree
       python3 tools/guards.py --check             only checks that the list still fits the sources
"""
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ENTRY = re.compile(
    r"(?P<name>.+)\n  in (?P<file>\S+)\n  - (?P<old>.+)\n  \+ ?(?P<new>.*)\n  by (?P<test>\w+/\w+)")
TIMED_OUT = "Timed out."
# What a guard leaves behind is often unused, which is no reason to stop.
MAKE = ["make", "--silent", "--jobs=2", "BUILD=build", "CFLAGS=-O0 -w"]


@dataclass(frozen=True)
class Guard:
    name: str
    file: Path
    old: str
    new: str
    test: str

    def switch_off(self, source: str) -> str:
        """Any white space matches any other, so that reformatting does not outdate the list."""
        changed, count = re.subn(r"\s+".join(map(re.escape, self.old.split())), lambda _: self.new, source)
        if count != 1:
            sys.exit(f"{self.name}: {self.file} has `{self.old}` {count} times, not once")
        return changed


def read_guards() -> list[Guard]:
    guards = []
    for path in sorted(Path("tests/guards").glob("*.txt")):
        for block in re.sub(r"(?m)^#.*\n", "", path.read_text()).strip().split("\n\n"):
            entry = ENTRY.fullmatch(block.strip())
            if not entry:
                sys.exit(f"{path}: cannot read this entry:\n{block}")
            name = f"{path.stem}: {entry['name']}"
            guards.append(Guard(name, Path(entry["file"]), entry["old"], entry["new"], entry["test"]))
    return guards


def check(guards: list[Guard]) -> None:
    sources = "".join(path.read_text() for path in Path("tests").rglob("test_*.c"))
    tests = {f"{suite}/{name}" for suite, name in re.findall(r"(?m)^Test\((\w+),\s+(\w+)", sources)}
    for guard in guards:
        guard.switch_off(guard.file.read_text())
        if guard.test not in tests:
            sys.exit(f"{guard.name}: there is no test {guard.test}")


def build(copy: Path) -> None:
    if subprocess.run([*MAKE, "all", "build/safesh-tests"], cwd=copy, check=False).returncode:
        sys.exit(f"the copy in {copy} does not build")


def complaint(copy: Path, test: str) -> str | None:
    """The first thing that the test says as it fails, or None if it passes."""
    run = subprocess.run(["build/safesh-tests", "--color=never", "--filter", test], cwd=copy,
                         stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    lines = [line for line in run.stderr.splitlines() if line.startswith(("[----]", "[FAIL]"))]
    if TIMED_OUT in run.stderr:
        return TIMED_OUT
    return " ".join(line[len("[----]"):].strip() for line in lines[:3])[:200] if run.returncode else None


def complaint_without(copy: Path, guard: Guard) -> str | None:
    file = copy / guard.file
    source = file.read_text()
    try:
        file.write_text(guard.switch_off(source))
        build(copy)
        return complaint(copy, guard.test)
    finally:
        file.write_text(source)


def try_all(copy: Path, guards: list[Guard]) -> bool:
    # Only files that differ get a new time, so a later run compiles no others.
    copy.mkdir(parents=True, exist_ok=True)
    subprocess.run(["rsync", "--archive", "--checksum", "--no-times", "--delete", "--exclude=/.git",
                    "--exclude=/build", f"--exclude=/{copy.parts[0]}", "./", copy], check=True)
    build(copy)
    for test in sorted({guard.test for guard in guards}):
        if (said := complaint(copy, test)) is not None:
            sys.exit(f"{test} fails with every guard on: {said}")
    noticed = 0
    for guard in guards:
        said = complaint_without(copy, guard)
        # A test that hangs has asserted nothing.
        is_noticed = said not in (None, TIMED_OUT)
        noticed += is_noticed
        print("noticed" if is_noticed else "MISSED ", guard.name, f"\n    {said}" if said else "", flush=True)
    build(copy)  # So that no program is left with a guard off.
    print(f"{noticed} of {len(guards)} noticed")
    return 0 < noticed == len(guards)


def choose(guards: list[Guard], wanted: str) -> list[Guard]:
    if wanted.isdigit():
        tree = subprocess.check_output(["git", "rev-parse", "HEAD^{tree}"])
        return random.Random(tree).sample(guards, int(wanted))
    return [guard for guard in guards if any(text in guard.name for text in wanted.split("|"))]


def main(arguments: list[str]) -> None:
    if len(arguments) not in (1, 2):
        sys.exit(__doc__)
    guards = read_guards()
    check(guards)
    wanted = arguments[1] if len(arguments) == 2 else ""
    if arguments[0] != "--check":
        sys.exit(not try_all(Path(arguments[0]) / "guards", choose(guards, wanted)))


if __name__ == "__main__":
    main(sys.argv[1:])
