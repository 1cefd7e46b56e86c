# How a client's own command line reviews a package: the prompt on standard input, the answer on standard output,
# web search, and no tool for files or commands. The prompt holds strangers' text, and the program runs outside the
# sandbox. `policy` is the text of a file that init writes beside the configuration, and @POLICY@ its path.
reviewers:
  - program: claude
    arguments: [-p, --tools, WebSearch, --allowedTools, WebSearch, --strict-mcp-config, --safe-mode,
                --permission-mode, dontAsk, --no-session-persistence]
  - program: codex
    arguments: [exec, --skip-git-repo-check, --ephemeral, --ignore-user-config, --sandbox, read-only,
                -c, 'web_search="live"', -c, features.shell_tool=false, -c, features.unified_exec=false,
                -c, features.view_image=false, -c, features.apps=false, -c, features.plugins=false,
                -c, features.multi_agent=false, -c, features.image_generation=false, -c, features.browser_use=false,
                -c, features.computer_use=false, -c, features.goals=false, -c, features.hooks=false,
                -c, features.sleep_tool=false, -c, agents.enabled=false]
  - program: gemini
    arguments: [--skip-trust, --extensions, none, --allowed-mcp-server-names, none, --admin-policy, "@POLICY@",
                --prompt, Answer as the text above asks.]
    policy: |
      # Written by `safesh init gemini`, for the package reviewer.
      [[rule]]
      toolName = "google_web_search"
      decision = "allow"
      priority = 999

      [[rule]]
      toolName = "*"
      decision = "deny"
      priority = 998

# Set for any reviewer's command. Codex has no flag that takes its apply_patch tool away, but with this the tool has no
# machine to work on, and fails.
reviewer-variables: [CODEX_EXEC_SERVER_URL=none]
