"""A model for examples/agent_loop.py. It sends its arguments in turn, then answers with what came of them."""

import json
import sys

turns = json.load(sys.stdin)["turns"]
requests = sys.argv[1:]


def outcome(result):
    if result.get("decision") == "allow":
        return f"{result['exit']}:{' '.join(result['stdout'].split())}"
    return result.get("decision", "error")


if len(turns) < len(requests):
    print(requests[len(turns)])
else:
    print(json.dumps({"answer": " | ".join(outcome(turn["result"]) for turn in turns)}))
