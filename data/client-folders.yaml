# What agent clients add to the view: view/clients.c and view/protect.c. Paths are as in clients.yaml.

# Commands can read these, and nothing else of a client's folder.
skill-folders:
  - ~/.agents/skills
  - ${CLAUDE_CONFIG_DIR:-~/.claude}/skills
  - ${CODEX_HOME:-~/.codex}/skills
  - ${GEMINI_CLI_HOME:-~}/.gemini/skills
  - ${XDG_CONFIG_HOME:-~/.config}/opencode/skills
  - ${COPILOT_HOME:-~/.copilot}/skills
  - ${QWEN_HOME:-~/.qwen}/skills
  - ${PI_CODING_AGENT_DIR:-~/.pi/agent}/skills
plugin-folders:
  - ${CLAUDE_CONFIG_DIR:-~/.claude}/plugins
  - ${CODEX_HOME:-~/.codex}/plugins
# In each of those, where plugins keep their own state, which may hold logins.
plugin-state: data

# Where a client makes worktrees, within a protected folder.
worktree-folders: [.claude/worktrees, .gemini/worktrees]

# Settings that can name a hook's command. The last part of a path may be a glob.
hook-settings:
  - .claude/settings.json
  - .claude/settings.local.json
  - .codex/hooks.json
  - .codex/config.toml
  - .gemini/settings.json
  - .qwen/settings.json
  - .cursor/hooks.json
  - .github/hooks/*.json
  - .github/copilot/settings*.json
  - ${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json
  - ${CODEX_HOME:-~/.codex}/hooks.json
  - ${CODEX_HOME:-~/.codex}/config.toml
  - ${COPILOT_HOME:-~/.copilot}/hooks/*.json
  - ${GEMINI_CLI_HOME:-~}/.gemini/settings.json
  - ${QWEN_HOME:-~/.qwen}/settings.json
  - ~/.cursor/hooks.json
# The top-level keys that hold such commands, and the members that are one.
hook-sections: !words [hooks, statusLine, fileSuggestion]
hook-commands: !words [command, bash]
# Words that run the next one: an extended glob.
interpreters: '@(?(ba|da|z|k|fi)sh|source|.|exec|env|nice|timeout|+([0-9])?(s|m)|node|tsx|ts-node|bun|bunx|npx|deno|uv|poetry|pnpm|yarn|go|run|python*|ruby|perl|php|lua|pwsh|if|then|else|do|!|{)'
# Programs that an install replaces. To protect one would break every install.
installed-programs: '*@(node_modules|venv)/*'
