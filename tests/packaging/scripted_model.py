"""A model for examples/agent_loop.py. It sends its arguments in turn, then answers with what came of them."""

import json
import sys

turns = json.load(sys.stdin)["turns"]
requests = sys.argv[1:]


def outcome(result):
    if "exit" in result:
        return f"{result['exit']}:{result['stdout'].strip()}"
    return result.get("decision", "error")


if len(turns) < len(requests):
    print(requests[len(turns)])
else:
    print(json.dumps({"answer": " | ".join(" ".join(map(outcome, turn["results"])) for turn in turns)}))
