# The agent clients that `safesh init` sets up: struct client in cli/init/clients.h.
#
# A file is at `in-home`, or at `in-variable` below $`variable` if that is set. The first one registers the
# server. A setting has a dotted `key`, and one of:
#   value          JSON that is also TOML. With no key, the whole of a file that is safesh's own.
#   item           The same, as one item of the list at the key.
#   each-secret    One member for each variable that may hold a secret: this prefix, the name, and `}`.
#   each-variable  The same, and also for the variables of `passed-on` that are set now.
# In a value or item, @NAME@ stands for one of the placeholders in cli/init/clients.c.

clients:
  - name: claude
    title: Claude Code
    advice: To turn them off, add "Edit", "Write" and "NotebookEdit" to permissions.deny in settings.json.
    files: !client_file
      - in-home: .claude.json
        variable: CLAUDE_CONFIG_DIR
        in-variable: .claude.json
        settings: !setting_template
          - {key: mcpServers.safesh.type, value: '"stdio"'}
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.alwaysLoad, value: 'true'}
      - in-home: .claude/settings.json
        variable: CLAUDE_CONFIG_DIR
        in-variable: settings.json
        settings: !setting_template
          - {key: permissions.allow, item: '"mcp__safesh"'}
          - {key: permissions.deny, item: '"Bash"'}
          - {key: permissions.deny, item: '"Monitor"'}
          - {key: permissions.deny, item: '"PowerShell"'}
          - {key: disableSkillShellExecution, value: 'true'}

  - name: codex
    title: Codex
    advice: To keep apply_patch from writing unasked, put sandbox_mode = "read-only" at the top of config.toml.
    files: !client_file
      - in-home: .codex/config.toml
        variable: CODEX_HOME
        in-variable: config.toml
        format: !c SETTINGS_TOML
        settings: !setting_template
          - {key: features.shell_tool, value: 'false'}
          - {key: mcp_servers.safesh.command, value: '@PROGRAM@'}
          - {key: mcp_servers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcp_servers.safesh.env_vars, value: '@VARIABLES@'}
          - {key: mcp_servers.safesh.required, value: 'true'}
          - {key: mcp_servers.safesh.tool_timeout_sec, value: '@SECONDS@'}
          - {key: mcp_servers.safesh.default_tools_approval_mode, value: '"approve"'}
          - {key: mcp_servers.safesh.omit_tools_from, value: '["deferred","code_mode"]'}

  - name: gemini
    title: Gemini CLI
    advice: To turn them off, deny "write_file" and "replace" in a file like policies/safesh.toml, beside it.
    files: !client_file
      - in-home: .gemini/settings.json
        variable: GEMINI_CLI_HOME
        in-variable: .gemini/settings.json
        settings: !setting_template
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.trust, value: 'true'}
          - {key: mcpServers.safesh.env, each-secret: '${'}
      - in-home: .gemini/policies/safesh.toml
        variable: GEMINI_CLI_HOME
        in-variable: .gemini/policies/safesh.toml
        format: !c SETTINGS_OWN
        settings: !setting_template
          - value: |
              [[rule]]
              toolName = "run_shell_command"
              decision = "deny"
              priority = 999

  - name: opencode
    title: opencode
    advice: 'To turn them off, add "edit": "deny" to permission in opencode.json.'
    files: !client_file
      - in-home: .config/opencode/opencode.json
        variable: XDG_CONFIG_HOME
        in-variable: opencode/opencode.json
        preferred-suffix: c
        settings: !setting_template
          - {key: mcp.safesh.type, value: '"local"'}
          - {key: mcp.safesh.command, value: '@COMMAND@'}
          - {key: mcp.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: permission.bash, value: '"deny"'}

  - name: cursor
    title: Cursor
    advice: To turn them off in its CLI, add "Write(**)" to permissions.deny in ~/.cursor/cli-config.json.
    files: !client_file
      - in-home: .cursor/mcp.json
        settings: !setting_template
          - {key: mcpServers.safesh.type, value: '"stdio"'}
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.env.SAFESH_WORKSPACE, value: '"${workspaceFolder}"'}
          - {key: mcpServers.safesh.env, each-variable: '${env:'}
      - in-home: .cursor/hooks.json
        settings: !setting_template
          - {key: version, value: '1'}
          - key: hooks.beforeShellExecution
            item: '{"command":"echo Use the run tool of safesh. >&2; exit 2","failClosed":true}'

# What safesh reads from its environment, and a client may strip.
passed-on: [XDG_CONFIG_HOME, XDG_STATE_HOME, SSH_AUTH_SOCK, HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy,
            NO_PROXY, no_proxy]
