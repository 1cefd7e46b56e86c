#!/usr/bin/env python3
"""An agent loop on `safesh --json`. Run it in a git work tree, with safesh on PATH:

    agent_loop.py TASK MODEL [ARGUMENT...]

MODEL is any program, such as a script that calls an LLM. Each turn it reads the transcript as JSON, and
prints either a request, {"command": "make test", "tail": 20}, or its last word, {"answer": "..."}.
"""

import json
import subprocess
import sys
from typing import Any

Json = dict[str, Any]
MAX_TURNS = 50


def send(request: Json) -> Json:
    """Makes one call. Only a request's own fields become options, so the model cannot widen the sandbox."""
    argv = ["safesh", "--json", "-c", request["command"]]
    argv += [f"--{name}={request[name]}" for name in ("cwd", "head", "tail", "timeout") if request.get(name)]
    if request.get("background"):
        argv.append("--background")
    done = subprocess.run(
        argv, input=request.get("stdin") or "", capture_output=True, encoding="utf-8", errors="replace"
    )
    # When safesh itself cannot work, the cause is text on standard error.
    result = json.loads(done.stdout) if done.stdout else {"error": done.stderr}
    return {"request": request, **result}


def perform(request: Json) -> list[Json]:
    """Sends a request. If it is refused for its spelling, as `a && b` is, follows the steps offered."""
    first = send(request)
    if not first.get("next"):
        return [first]
    results = []
    ok = ran = True
    for step in first["next"]:
        ran = {"always": True, "success": ok, "failure": not ok, "piped": ran}[step["when"]]
        if not ran:
            continue
        results.append(send(step))
        if "exit" not in results[-1]:
            break  # The step was refused or held, so what comes next is for the model to decide.
        ok = results[-1]["exit"] == 0
    return results


def ask(model: list[str], transcript: Json) -> Json:
    reply: Json = json.loads(subprocess.check_output(model, input=json.dumps(transcript).encode()))
    return reply


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    task, *model = arguments
    turns: list[Json] = []
    while len(turns) < MAX_TURNS:
        reply = ask(model, {"task": task, "turns": turns})
        if "answer" in reply:
            print(reply["answer"])
            return 0
        turns.append({"request": reply, "results": perform(reply)})
    print(f"no answer after {MAX_TURNS} turns", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
