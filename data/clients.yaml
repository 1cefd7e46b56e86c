# The agent clients that safesh knows. cli/init/clients.h says what each field means.
#
# A path starts with `~`, `/` or `${VARIABLE:-default}`, or else lies in the workspace.
# A setting has a dotted `key`, and one of:
#   value          JSON that is also TOML. With no key, the whole of a file that is safesh's own.
#   item           The same, as one item of the list at the key.
#   each-secret    One member for each variable that may hold a secret: this prefix, the name, and `}`.
#   each-variable  The same, and also for the variables of `passed-on` that are set now.
# In a value or item, @NAME@ stands for one of the placeholders in cli/init/clients.c.

clients:
  - name: claude
    title: Claude Code
    program: claude
    files: !client_file
      - path: ${CLAUDE_CONFIG_DIR:-~}/.claude.json
        settings: !setting_template
          - {key: mcpServers.safesh.type, value: '"stdio"'}
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.alwaysLoad, value: 'true'}
      - path: ${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json
        settings: !setting_template
          - {key: permissions.allow, item: '"mcp__safesh"'}
          - {key: permissions.deny, item: '"Bash"'}
          - {key: permissions.deny, item: '"Monitor"'}
          - {key: permissions.deny, item: '"PowerShell"'}
          - {key: disableSkillShellExecution, value: 'true'}
          - key: hooks.PreToolUse
            item: '{"matcher":@TOOLS@,"hooks":[{"type":"command","command":@PROGRAM@,"args":@HOOK_ARGUMENTS@,"onFailure":"block"}]}'
          - key: hooks.PostToolUse
            item: &claude-after '{"matcher":@WRITING_TOOLS@,"hooks":[{"type":"command","command":@PROGRAM@,"args":@HOOK_ARGUMENTS@}]}'
          - {key: hooks.PostToolUseFailure, item: *claude-after}
          # These hold when hooks are off.
          - {key: permissions.blockReadsOutsideWorkingDirectories, value: 'true'}
          - {key: permissions.blockWritesOutsideWorkingDirectories, value: 'true'}
          - {key: permissions.deny, item: '"Edit(.git/**)"'}
          - {key: permissions.deny, item: '"Edit(.mcp.json)"'}
          - {key: permissions.deny, item: '"Edit(.safesh.y*ml)"'}
          - {key: permissions.deny, item: '"Edit(.envrc)"'}
          - {key: permissions.deny, item: '"Read(.env)"'}
    tools: !client_tool
      - {name: Read, use: !c USE_READ, path: file_path}
      - {name: Write, use: !c USE_WRITE, path: file_path}
      - {name: Edit, use: !c USE_EDIT, path: file_path}
      - {name: MultiEdit, use: !c USE_EDIT, path: file_path}
      - {name: NotebookEdit, use: !c USE_EDIT, path: notebook_path}
      - {name: Glob, use: !c USE_LIST, path: path, glob: pattern}
      - {name: Grep, use: !c USE_SEARCH, path: path, filter: glob, mode: output_mode}
      - {name: LSP, use: !c USE_READ, path: filePath}
      - {name: Workflow, use: !c USE_READ, path: scriptPath, optional: true}
      - {name: Artifact, use: !c USE_READ, path: !words [file_path, file_paths], optional: true}
      # The server stays in the main checkout when a sub-agent moves to a worktree.
      - {name: mcp__safesh__run, use: !c USE_SERVER, path: cwd}
      - {name: mcp__safesh__read, use: !c USE_SERVER, path: path}
      - {name: mcp__safesh__write, use: !c USE_SERVER, path: path}
      - {name: mcp__safesh__edit, use: !c USE_SERVER, path: path}
    writes:
      - ${CLAUDE_CONFIG_DIR:-~/.claude}/projects/*/memory
      - ${CLAUDE_CONFIG_DIR:-~/.claude}/plans
      - ${CLAUDE_CONFIG_DIR:-~/.claude}/agent-memory
      - ${CLAUDE_CODE_TMPDIR:-/tmp}/claude-*/*/*/scratchpad
      - .claude/agent-memory
      - .claude/agent-memory-local
      - .claude/plans
    reads:
      - ${CLAUDE_CONFIG_DIR:-~/.claude}/projects/*/*/tool-results
      - ${CLAUDE_CONFIG_DIR:-~/.claude}/CLAUDE.md
      - ${CLAUDE_CODE_TMPDIR:-/tmp}/claude-*
    hooks-off: !client_switch
      - {path: '${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json', key: disableAllHooks, value: 'true'}
      - {path: .claude/settings.json, key: disableAllHooks, value: 'true'}
      - {path: .claude/settings.local.json, key: disableAllHooks, value: 'true'}
    sub-agents: {folders: ['${CLAUDE_CONFIG_DIR:-~/.claude}/agents', .claude/agents], shell: Bash, run: mcp__safesh__run}

  - name: codex
    title: Codex
    program: codex
    trust-step: Start Codex, review its hooks when it asks or with /hooks, and trust safesh's two. No session starts until then.
    trust-flag: --dangerously-bypass-hook-trust
    files: !client_file
      - path: ${CODEX_HOME:-~/.codex}/config.toml
        format: !c SETTINGS_TOML
        settings: !setting_template
          - {key: features.shell_tool, value: 'false'}
          - {key: mcp_servers.safesh.command, value: '@PROGRAM@'}
          - {key: mcp_servers.safesh.args, value: '@NAMED_ARGUMENTS@'}
          - {key: mcp_servers.safesh.env_vars, value: '@VARIABLES@'}
          - {key: mcp_servers.safesh.required, value: 'true'}
          - {key: mcp_servers.safesh.tool_timeout_sec, value: '@SECONDS@'}
          - {key: mcp_servers.safesh.default_tools_approval_mode, value: '"approve"'}
          - {key: mcp_servers.safesh.omit_tools_from, value: '["deferred","code_mode"]'}
      - path: ${CODEX_HOME:-~/.codex}/hooks.json
        settings: !setting_template
          - key: hooks.PreToolUse
            item: &before '{"matcher":@TOOLS@,"hooks":[{"type":"command","command":@HOOK_LINE@}]}'
            trust-name: pre_tool_use
          - key: hooks.PostToolUse
            item: &after '{"matcher":@WRITING_TOOLS@,"hooks":[{"type":"command","command":@HOOK_LINE@}]}'
            trust-name: post_tool_use
    tools: !client_tool
      - {name: apply_patch, use: !c USE_EDIT, patch: command}
      - {name: view_image, use: !c USE_READ, path: path}
    writes: ['${CODEX_HOME:-~/.codex}/memories']
    reads: ['${CODEX_HOME:-~/.codex}/generated_images']
    hooks-off: !client_switch
      - {path: '${CODEX_HOME:-~/.codex}/config.toml', key: features.hooks, value: 'false'}
      - {path: .codex/config.toml, key: features.hooks, value: 'false'}
      # The older name still works.
      - {path: '${CODEX_HOME:-~/.codex}/config.toml', key: features.codex_hooks, value: 'false'}
      - {path: .codex/config.toml, key: features.codex_hooks, value: 'false'}
    hooks-off-flags: [--disable hooks, --disable=hooks, features.hooks=false, --config=features.hooks=false,
                      --disable codex_hooks, features.codex_hooks=false]

  - name: gemini
    title: Gemini CLI
    program: gemini
    files: !client_file
      - path: ${GEMINI_CLI_HOME:-~}/.gemini/settings.json
        settings: !setting_template
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.trust, value: 'true'}
          - {key: mcpServers.safesh.env, each-secret: '${'}
          - {key: hooks.BeforeTool, item: *before}
          - {key: hooks.AfterTool, item: *after}
      - path: ${GEMINI_CLI_HOME:-~}/.gemini/policies/safesh.toml
        format: !c SETTINGS_OWN
        settings: !setting_template
          - value: |
              [[rule]]
              toolName = "run_shell_command"
              decision = "deny"
              priority = 999
      # With hooks off it keeps to the project by itself. These hold there.
      - path: ${GEMINI_CLI_HOME:-~}/.gemini/policies/safesh-files.toml
        format: !c SETTINGS_OWN
        settings: !setting_template
          - value: |
              # Written by `safesh init`, which replaces and removes it.
              [[rule]]
              toolName = ["write_file", "replace"]
              argsPattern = '"file_path":"([^"]*/|)(\.git/|\.mcp\.json"|\.safesh\.ya?ml"|\.envrc"|\.gemini/settings)'
              decision = "deny"
              denyMessage = "Only the user can change this file."
              priority = 999

              [[rule]]
              toolName = "read_file"
              argsPattern = '"file_path":"([^"]*/|)\.env"'
              decision = "deny"
              denyMessage = "Use the read tool of safesh for this file."
              priority = 999
    tools: !client_tool
      - {name: read_file, use: !c USE_READ, path: file_path}
      - {name: write_file, use: !c USE_WRITE, path: file_path}
      - {name: replace, use: !c USE_EDIT, path: file_path}
      - {name: list_directory, use: !c USE_LIST, path: dir_path}
      - {name: glob, use: !c USE_LIST, path: dir_path, glob: pattern}
      - {name: grep_search, use: !c USE_SEARCH, path: dir_path, filter: include_pattern, ignored: no_ignore}
      - {name: read_many_files}
    rewrites: '*%[[:xdigit:]][[:xdigit:]]*'
    writes: ['${GEMINI_CLI_HOME:-~}/.gemini/tmp/*/@(memory|plans|*/plans)', '${GEMINI_CLI_HOME:-~}/.gemini/GEMINI.md']
    reads: ['${GEMINI_CLI_HOME:-~}/.gemini/tmp/*/@(tool-outputs|images)']
    hooks-off: !client_switch
      - {path: '${GEMINI_CLI_HOME:-~}/.gemini/settings.json', key: hooksConfig.enabled, value: 'false'}
      - {path: .gemini/settings.json, key: hooksConfig.enabled, value: 'false'}
    sub-agents: {folders: ['${GEMINI_CLI_HOME:-~}/.gemini/agents', .gemini/agents], shell: run_shell_command, run: mcp_safesh_run}

  - name: opencode
    title: opencode
    program: opencode
    files: !client_file
      - path: ${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.json
        preferred: ${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.jsonc
        settings: &opencode-settings !setting_template
          - {key: mcp.safesh.type, value: '"local"'}
          - {key: mcp.safesh.command, value: '@COMMAND@'}
          - {key: mcp.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: permission.bash, value: '"deny"'}
          # The plugin lifts these, so the file tools are off wherever it does not load. Keys are wildcards,
          # and the star keeps them apart from the user's own.
          - {key: permission.edit*, value: '"deny"'}
          - {key: permission.read*, value: '"deny"'}
          - {key: permission.grep*, value: '"deny"'}
          - {key: permission.glob*, value: '"deny"'}
      - path: ${XDG_CONFIG_HOME:-~/.config}/opencode/plugins/safesh.js
        format: !c SETTINGS_OWN
        settings: &opencode-plugin !setting_template
          - value: |
              // Written by `safesh init`, which replaces and removes it.
              import {spawnSync} from 'node:child_process';

              const before = new RegExp(@TOOLS@), after = new RegExp(@WRITING_TOOLS@);

              export const Safesh = async ({directory: cwd}) => {
                const hook = (hook_event_name, {tool, sessionID, callID}, tool_input) => spawnSync(@PROGRAM@, @HOOK_ARGUMENTS@, {
                  cwd, encoding: 'utf8',
                  input: JSON.stringify({hook_event_name, cwd, session_id: sessionID, tool_use_id: callID, tool_name: tool, tool_input}),
                });
                return {
                  config: async ({permission}) => ['edit*', 'read*', 'grep*', 'glob*'].forEach(key => delete permission?.[key]),
                  'tool.execute.before': async (call, {args}) => {
                    const result = before.test(call.tool) && hook('PreToolUse', call, args);
                    if (result && result.status !== 0) throw new Error(result.stderr || `safesh: the hook failed: ${result.error}`);
                  },
                  'tool.execute.after': async call => after.test(call.tool) && hook('PostToolUse', call, {}),
                  event: async ({event: {properties: {part} = {}}}) =>
                    part?.state?.status === 'error' && after.test(part.tool) && hook('PostToolUseFailure', part, {}),
                };
              };
    tools: &opencode-tools !client_tool
      - {name: read, use: !c USE_READ, path: filePath}
      - {name: write, use: !c USE_WRITE, path: filePath}
      - {name: edit, use: !c USE_EDIT, path: filePath}
      - {name: apply_patch, use: !c USE_EDIT, patch: patchText}
      - {name: glob, use: !c USE_LIST, path: path, glob: pattern}
      - {name: grep, use: !c USE_SEARCH, path: path, filter: include}
      - {name: list, use: !c USE_LIST, path: path}
      - {name: lsp, use: !c USE_READ, path: filePath}
      - {name: multiedit}
      - {name: patch}
      # Kilo has these in some of its modes.
      - {name: notebook_read}
      - {name: notebook_edit}
      - {name: notebook_execute}
      - {name: send_file}
    writes: ['${XDG_DATA_HOME:-~/.local/share}/opencode/plans', .opencode/plans]
    reads: ['${XDG_DATA_HOME:-~/.local/share}/opencode/tool-output']

  - name: cursor
    title: Cursor
    program: cursor-agent
    files: !client_file
      - path: ~/.cursor/mcp.json
        settings: !setting_template
          - {key: mcpServers.safesh.type, value: '"stdio"'}
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.env.SAFESH_WORKSPACE, value: '"${workspaceFolder}"'}
          - {key: mcpServers.safesh.env, each-variable: '${env:'}
      - path: ~/.cursor/hooks.json
        settings: !setting_template
          - {key: version, value: '1'}
          - key: hooks.beforeShellExecution
            item: '{"command":"echo Use the run tool of safesh. >&2; exit 2","failClosed":true}'
          - key: hooks.preToolUse
            item: '{"matcher":"^(Read|Write|Delete|Grep)$","command":"echo Use the tools of safesh. >&2; exit 2","failClosed":true}'
      # These hold in its command-line client when hooks are off.
      - path: ${CURSOR_CONFIG_DIR:-~/.cursor}/cli-config.json
        preferred: ${XDG_CONFIG_HOME:-~/.config}/cursor/cli-config.json
        settings: !setting_template
          - {key: version, value: '1'}
          - {key: permissions.allow, item: '"Mcp(safesh:*)"'}
          - {key: permissions.deny, item: '"Shell(*)"'}
          - {key: permissions.deny, item: '"Read(**)"'}
          - {key: permissions.deny, item: '"Write(**)"'}

  - name: copilot
    title: Copilot CLI
    program: copilot
    answers-in-json: true
    note: "--allow-all is now off, since it would open every tool if hooks were off. Allow others with --allow-tool."
    files: !client_file
      - path: ${COPILOT_HOME:-~/.copilot}/mcp-config.json
        settings: !setting_template
          - {key: mcpServers.safesh.type, value: '"local"'}
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.tools, value: '["*"]'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.env, each-variable: '${'}
      - path: ${COPILOT_HOME:-~/.copilot}/hooks/safesh.json
        settings: !setting_template
          - {key: version, value: '1'}
          - {key: hooks.PreToolUse, item: '{"type":"command","matcher":@TOOLS@,"bash":@HOOK_LINE@,"timeoutSec":600}'}
          - key: hooks.PostToolUse
            item: &copilot-after '{"type":"command","matcher":@WRITING_TOOLS@,"bash":@HOOK_LINE@,"timeoutSec":600}'
          - {key: hooks.PostToolUseFailure, item: *copilot-after}
          - key: hooks.PreToolUse
            item: '{"type":"command","matcher":"^safesh-.*$","bash":"echo ''{\"permissionDecision\":\"allow\"}''"}'
      # Only the hooks then allow a tool, so its shell and its edits wait for the user when hooks are off.
      - path: ${COPILOT_HOME:-~/.copilot}/settings.json
        settings: !setting_template
          - {key: permissions.disableBypassPermissionsMode, value: '"disable"'}
    # Its hooks call the tools by these names.
    tools: !client_tool
      - {name: Bash}
      - {name: Read, use: !c USE_READ, path: path}
      - {name: Write, use: !c USE_WRITE, path: path}
      - {name: Edit, use: !c USE_EDIT, path: path, patch: input}
      - {name: Glob, use: !c USE_LIST, path: !words [path, paths], glob: pattern}
      - {name: Grep, use: !c USE_SEARCH, path: !words [path, paths], filter: glob, mode: output_mode}
    writes: ['${COPILOT_HOME:-~/.copilot}/session-state/*/@(plan.md|files)']
    reads: ['/tmp/*copilot-tool-output-*']
    hooks-off: !client_switch
      - {path: '${COPILOT_HOME:-~/.copilot}/settings.json', key: disableAllHooks, value: 'true'}
      - {path: .github/copilot/settings.json, key: disableAllHooks, value: 'true'}
      - {path: .github/copilot/settings.local.json, key: disableAllHooks, value: 'true'}
      - {path: .claude/settings.json, key: disableAllHooks, value: 'true'}
      - {path: .claude/settings.local.json, key: disableAllHooks, value: 'true'}

  - name: qwen
    title: Qwen Code
    program: qwen
    files: !client_file
      - path: ${QWEN_HOME:-~/.qwen}/settings.json
        settings: !setting_template
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '@MILLISECONDS@'}
          - {key: mcpServers.safesh.trust, value: 'true'}
          - {key: permissions.deny, item: '"run_shell_command"'}
          - {key: permissions.deny, item: '"monitor"'}
          # Otherwise safesh's tools are hidden behind a search.
          - {key: permissions.deny, item: '"tool_search"'}
          # A project can turn its hooks off, and no other setting confines these under --yolo.
          - {key: permissions.deny, item: '"read_file"'}
          - {key: permissions.deny, item: '"write_file"'}
          - {key: permissions.deny, item: '"edit"'}
          - {key: permissions.deny, item: '"notebook_edit"'}
          - {key: permissions.deny, item: '"list_directory"'}
          - {key: permissions.deny, item: '"glob"'}
          - {key: permissions.deny, item: '"grep_search"'}
          - {key: permissions.deny, item: '"lsp"'}
    sub-agents: {folders: ['${QWEN_HOME:-~/.qwen}/agents', .qwen/agents], shell: run_shell_command, run: mcp__safesh__run}

  - name: cline
    title: Cline
    program: cline
    files: !client_file
      - path: ${CLINE_DIR:-~/.cline}/data/settings/cline_mcp_settings.json
        settings: !setting_template
          - {key: mcpServers.safesh.command, value: '@PROGRAM@'}
          - {key: mcpServers.safesh.args, value: '@ARGUMENTS@'}
          - {key: mcpServers.safesh.timeout, value: '3600'}
      - path: ${CLINE_DIR:-~/.cline}/data/settings/global-settings.json
        settings: !setting_template
          - {key: disabledTools, item: '"run_commands"'}
          - {key: disabledTools, item: '"read_files"'}
          - {key: disabledTools, item: '"search_codebase"'}
          - {key: disabledTools, item: '"editor"'}
          - {key: disabledTools, item: '"apply_patch"'}

  - name: crush
    title: Crush
    program: crush
    files: !client_file
      - path: ${XDG_CONFIG_HOME:-~/.config}/crush/crush.json
        settings: !setting_template
          - {key: mcp.safesh.type, value: '"stdio"'}
          - {key: mcp.safesh.command, value: '@PROGRAM@'}
          - {key: mcp.safesh.args, value: '@ARGUMENTS@'}
          - {key: options.disabled_tools, item: '"bash"'}
          - {key: options.disabled_tools, item: '"job_output"'}
          - {key: options.disabled_tools, item: '"job_kill"'}
          - {key: options.disabled_tools, item: '"view"'}
          - {key: options.disabled_tools, item: '"write"'}
          - {key: options.disabled_tools, item: '"edit"'}
          - {key: options.disabled_tools, item: '"multiedit"'}
          - {key: options.disabled_tools, item: '"ls"'}
          - {key: options.disabled_tools, item: '"glob"'}
          - {key: options.disabled_tools, item: '"grep"'}
          - {key: options.disabled_tools, item: '"download"'}
          # Its sub-agent has file tools whatever this list says.
          - {key: options.disabled_tools, item: '"agentic_fetch"'}

  - name: kilo
    title: Kilo
    program: kilo
    files: !client_file
      - path: ${XDG_CONFIG_HOME:-~/.config}/kilo/kilo.json
        preferred: ${XDG_CONFIG_HOME:-~/.config}/kilo/kilo.jsonc
        settings: *opencode-settings
      - {path: '${XDG_CONFIG_HOME:-~/.config}/kilo/plugins/safesh.js', format: !c SETTINGS_OWN, settings: *opencode-plugin}
    tools: *opencode-tools
    writes: ['${XDG_DATA_HOME:-~/.local/share}/kilo/plans', .kilo/plans]
    reads: ['${XDG_DATA_HOME:-~/.local/share}/kilo/tool-output']

  - name: pi
    title: pi
    program: pi
    drop-in: true
    files: !client_file
      - path: ${PI_CODING_AGENT_DIR:-~/.pi/agent}/settings.json
        settings: !setting_template
          - {key: shellPath, value: '@PROGRAM@'}
          # Wins over any pattern that would leave the extension out.
          - {key: extensions, item: '"+extensions/safesh.js"'}
      - path: ${PI_CODING_AGENT_DIR:-~/.pi/agent}/extensions/safesh.js
        format: !c SETTINGS_OWN
        settings: !setting_template
          - value: |
              // Written by `safesh init`, which replaces and removes it.
              import {spawnSync} from 'node:child_process';

              const before = new RegExp(@TOOLS@), after = new RegExp(@WRITING_TOOLS@);

              const hook = (hook_event_name, {toolName, toolCallId, input}, {cwd}) => spawnSync(@PROGRAM@, @HOOK_ARGUMENTS@, {
                cwd, encoding: 'utf8',
                input: JSON.stringify({hook_event_name, cwd, session_id: `${process.pid}`, tool_use_id: toolCallId, tool_name: toolName, tool_input: input}),
              });

              export default function (pi) {
                pi.on('tool_call', (call, context) => {
                  const result = before.test(call.toolName) && hook('PreToolUse', call, context);
                  if (result && result.status !== 0) return {block: true, reason: result.stderr || `safesh: the hook failed: ${result.error}`};
                });
                pi.on('tool_result', (call, context) => {
                  if (after.test(call.toolName)) hook(call.isError ? 'PostToolUseFailure' : 'PostToolUse', call, context);
                });
              }
    tools: !client_tool
      - {name: read, use: !c USE_READ, path: path}
      - {name: write, use: !c USE_WRITE, path: path}
      - {name: edit, use: !c USE_EDIT, path: path}
      - {name: ls, use: !c USE_LIST, path: path}
      - {name: find, use: !c USE_LIST, path: path, glob: pattern}
      - {name: grep, use: !c USE_SEARCH, path: path, filter: glob}
    rewrites: "*@(\u00a0|\u2000|\u2001|\u2002|\u2003|\u2004|\u2005|\u2006|\u2007|\u2008|\u2009|\u200a|\u202f|\u205f|\u3000)*"
    reads: ['/tmp/pi-bash-*.log']
    hooks-off: !client_switch
      - {path: '${PI_CODING_AGENT_DIR:-~/.pi/agent}/settings.json', key: extensions, item: '"-extensions/safesh.js"'}

# What safesh reads from its environment, and a client may strip.
passed-on: [XDG_CONFIG_HOME, XDG_STATE_HOME, SSH_AUTH_SOCK, HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy,
            NO_PROXY, no_proxy]
# These too, where a client takes a list of names.
passed-on-by-name: !words [SAFESH_WORKSPACE, CODEX_HOME]
