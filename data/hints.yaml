# English messages that may show the sandbox to be the cause of a failure, for run/output/causes.c.
#
#   texts    sought in each line of the output, in any letter case
#   explain  the function that checks the suspicion, and words the hint
known_errors:
  - explain: !c explain_read_only
    texts: ["Read-only file system"]
  - explain: !c explain_missing
    texts: ["Directory nonexistent", "No such file", "does not exist", "not an existing directory", "can't cd to",
            "failed to read", "could not resolve \"", "No rule to make target", ": not found"]
  - explain: !c explain_missing_module
    texts: ["Cannot find module", "Cannot find package"]
  - explain: !c explain_unset_variable
    texts: ["KeyError", "variable", "not set", "be set", "missing", "required"]
  - explain: !c explain_no_login
    texts: ["code E401", "ERR_PNPM_FETCH_401", "YN0041", "401 Error, Credentials not correct",
            "valid authentication credentials (401", "no token found for", "status code: 401, reason phrase"]
  - explain: !c explain_no_counters
    texts: ["perf_event_paranoid", "sys_perf_event_open", "No permission to enable"]
  - explain: !c explain_hidden_repository
    texts: ["not a git repository"]
  - explain: !c explain_no_network
    texts: ["Could not resolve host", "Temporary failure in name resolution", "Network is unreachable",
            "unable to resolve host address", "getaddrinfo EAI_AGAIN", "getaddrinfo ENOTFOUND", "connect ENETUNREACH",
            "java.net.UnknownHostException:", "dial tcp: lookup"]
  - explain: !c explain_refused
    texts: ["Connection refused", "connect ECONNREFUSED", "Failed to connect to"]
