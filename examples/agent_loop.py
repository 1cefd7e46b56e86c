#!/usr/bin/env python3
"""An agent loop on `safesh --json`. Run it in a git work tree, with safesh on PATH:

    agent_loop.py TASK MODEL [ARGUMENT...]

MODEL is any program, such as a script that calls an LLM. Each turn it reads the transcript as JSON, and
prints a request, {"command": "make test", "tail": 20}, several, {"steps": [...]}, or its last word, {"answer": "..."}.
"""

import json
import subprocess
import sys
from typing import Any

Json = dict[str, Any]
MAX_TURNS = 50


def send(steps: list[Json]) -> Json:
    """Makes one call. No field of a step can widen the sandbox, so the model's own go as they are."""
    done = subprocess.run(
        ["safesh", "--json", "--steps", "-"], input=json.dumps(steps), capture_output=True, encoding="utf-8"
    )
    # When safesh itself cannot work, or a step is malformed, the cause is text on standard error.
    return json.loads(done.stdout) if done.stdout else {"error": done.stderr}


def perform(request: Json) -> Json:
    """Sends a request. If it is refused for its spelling, as `a && b` is, sends the steps offered."""
    if "steps" in request:
        return send(request["steps"])
    result = send([request])
    return send(result["next"]) if result.get("next") and result["code"].startswith("syntax.") else result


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
        turns.append({"request": reply, "result": perform(reply)})
    print(f"no answer after {MAX_TURNS} turns", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
