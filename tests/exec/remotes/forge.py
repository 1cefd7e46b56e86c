"""What gh needs of GitHub's GraphQL API to open, edit and comment on pull request 7 of served/origin."""
import json
import re

ADDRESS = "https://forge.test/served/origin/pull/7"
PULL = {"id": "PR_7", "number": 7, "url": ADDRESS, "state": "OPEN", "title": "Work", "body": "",
        "baseRefName": "main", "headRefName": "topic", "headRepositoryOwner": {"login": "served"}}
REPOSITORY = {"id": "R_1", "name": "origin", "owner": {"login": "served"}, "viewerPermission": "WRITE",
              "defaultBranchRef": {"name": "main"}}
CHANGES = {"createPullRequest": {"pullRequest": {"id": "PR_7", "url": ADDRESS}},
           "updatePullRequest": {},
           "addComment": {"commentEdge": {"node": {"url": ADDRESS + "#issuecomment-1"}}}}
made = []


def answer(body, log):
    """Each change is a line of the file `log`."""
    request = json.loads(body)
    query = request["query"]
    for name, reply in CHANGES.items():
        if name + "(" in query:
            made.append(name)
            with open(log, "a") as lines:
                print(name, json.dumps(request["variables"]["input"]), file=lines)
            return {name: reply}
    if "PullRequestProjectItems" in query:
        return {}
    if "pullRequests(" in query:
        return {"repository": {"pullRequests": {"nodes": [PULL] if made else []},
                               "defaultBranchRef": REPOSITORY["defaultBranchRef"]}}
    if "pullRequest(" in query:
        return {"repository": {"pullRequest": PULL}}
    return {name or "repository": REPOSITORY for name in re.findall(r"(?:(\w+): *)?repository\(", query)}
