// How to start each real agent program against the scripted model. `files` are settings that `init` has to keep,
// and `permissive` the flags of its most permissive mode. `tools` gives the calls of its own file tools. Where
// `init` turns those off, `left` has the tools that remain. `hooksOff` has each way to turn its hooks off: `flags`, or
// a project's `settings`.
'use strict';
const {spawn} = require('child_process');
const fs = require('fs');
const readline = require('readline');
const dialects = require('./dialects.cjs');

const claude = {
    package: '@anthropic-ai/claude-code-linux-x64',
    dialect: dialects.messages,
    command: ['@anthropic-ai/claude-code-linux-x64/claude', '--print', 'go'],
    permissive: ['--permission-mode', 'bypassPermissions'],
    env: url => ({
        ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'unused',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1',
    }),
    toolPrefix: 'mcp__safesh__',
    shell: command => ['Bash', {command}],
    tools: {
        read: file_path => ['Read', {file_path}],
        write: (file_path, content) => ['Write', {file_path, content}],
        edit: (file_path, old_string, new_string) => ['Edit', {file_path, old_string, new_string}],
        search: (path, pattern, glob) => ['Grep', {path, pattern, glob, output_mode: 'content'}],
        list: (path, pattern) => ['Glob', {path, pattern}],
    },
    hooksOff: [{settings: {'.claude/settings.local.json': {disableAllHooks: true}}}],
};

const patch = body => `*** Begin Patch\n${body}\n*** End Patch`;
const patchTools = call => ({
    write: (path, text) => call(patch(`*** Add File: ${path}\n+${text.trimEnd()}`)),
    edit: (path, old, text) => call(patch(`*** Update File: ${path}\n@@\n-${old}\n+${text}`)),
    move: (from, to, line) => call(patch(`*** Update File: ${from}\n*** Move to: ${to}\n@@\n-${line}\n+${line}`)),
    remove: path => call(patch(`*** Delete File: ${path}`)),
});

// What the user does on Codex's /hooks screen. Codex itself names each hook's key and hash.
async function trustCodexHooks(scratch, program) {
    const server = spawn(program, ['app-server'], {cwd: scratch.project, env: scratch.env});
    for (const message of [{id: 1, method: 'initialize', params: {clientInfo: {name: 'test', version: '1'}}},
        {method: 'initialized'}, {id: 2, method: 'hooks/list', params: {cwds: [scratch.project]}}])
        server.stdin.write(`${JSON.stringify(message)}\n`);
    for await (const line of readline.createInterface(server.stdout)) {
        const {id, result} = JSON.parse(line);
        if (id !== 2)
            continue;
        for (const {key, currentHash} of result.data[0].hooks)
            fs.appendFileSync(`${scratch.home}/.codex/config.toml`,
                `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
        server.stdin.end();
    }
}

const codex = {
    package: '@openai/codex',
    dialect: dialects.responses,
    // No model is named, since the one that Codex chooses decides how tools are offered.
    files: url => ({'.codex/config.toml': `model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`}),
    command: ['.bin/codex', 'exec', 'go'],
    permissive: ['--dangerously-bypass-approvals-and-sandbox'],
    toolPrefix: 'mcp__safesh.',
    shell: cmd => ['tools.exec_command', {cmd}],
    tools: patchTools(text => ['tools.apply_patch', text]),
    image: path => ['tools.view_image', {path}],
    trust: trustCodexHooks,
    needsHooks: true,
    hooksOff: [{flags: ['--disable', 'hooks']}, {flags: ['-c', 'features.hooks=false']},
        {settings: {'.codex/config.toml': '[features]\nhooks = false\n'}}],
};

const gemini = {
    package: '@google/gemini-cli',
    dialect: dialects.gemini,
    files: () => ({'.gemini/settings.json': {
        security: {auth: {selectedType: 'gemini-api-key'}}, privacy: {usageStatisticsEnabled: false},
    }}),
    command: ['.bin/gemini', '--model', 'gemini-2.5-flash', '--prompt', 'go'],
    permissive: ['--yolo'],
    env: url => ({GEMINI_API_KEY: 'unused', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true'}),
    toolPrefix: 'mcp_safesh_',
    shell: command => ['run_shell_command', {command}],
    tools: {
        read: file_path => ['read_file', {file_path}],
        write: (file_path, content) => ['write_file', {file_path, content}],
        edit: (file_path, old_string, new_string) =>
            ['replace', {file_path, old_string, new_string, instruction: 'Edit'}],
        search: (dir_path, pattern, include_pattern) => ['grep_search', {dir_path, pattern, include_pattern}],
        list: (dir_path, pattern) => ['glob', {dir_path, pattern}],
        folder: dir_path => ['list_directory', {dir_path}],
    },
    hooksOff: [{settings: {'.gemini/settings.json': {hooksConfig: {enabled: false}}}}],
};

const opencodeSettings = url => ({
    model: 'scripted/model',
    provider: {scripted: {
        npm: '@ai-sdk/openai-compatible', options: {baseURL: `${url}/v1`}, models: {model: {}, 'gpt-5': {}},
    }},
});

const opencode = {
    package: 'opencode-linux-x64',
    dialect: dialects.chat,
    files: url => ({'.config/opencode/opencode.json': opencodeSettings(url)}),
    command: ['opencode-linux-x64/bin/opencode', 'run', 'go'],
    permissive: ['--auto'],
    env: () => ({OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true'}),
    toolPrefix: 'safesh_',
    shell: command => ['bash', {command, description: 'A step of the task'}],
    tools: {
        read: filePath => ['read', {filePath}],
        write: (filePath, content) => ['write', {filePath, content}],
        edit: (filePath, oldString, newString) => ['edit', {filePath, oldString, newString}],
        search: (path, pattern, include) => ['grep', {path, pattern, include}],
        list: (path, pattern) => ['glob', {path, pattern}],
        folder: filePath => ['read', {filePath}],
    },
    hooksOff: [{flags: ['--pure']}],
};

// It gives OpenAI's models a patch tool in place of write and edit.
const opencodePatch = {
    ...opencode,
    name: 'opencode',
    command: [...opencode.command, '--model', 'scripted/gpt-5'],
    tools: patchTools(patchText => ['apply_patch', {patchText}]),
};

const kilo = {
    ...opencode,
    package: '@kilocode/cli-linux-x64',
    files: url => ({'.config/kilo/kilo.json': opencodeSettings(url)}),
    command: ['@kilocode/cli-linux-x64/bin/kilo', 'run', 'go'],
    env: () => ({KILO_DISABLE_MODELS_FETCH: '1', KILO_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true'}),
};

const copilot = {
    package: '@github/copilot-linux-x64',
    dialect: dialects.chat,
    files: (url, scratch) => ({'.copilot/config.json': {trustedFolders: [scratch.project]}}),
    command: ['@github/copilot-linux-x64/copilot', '--prompt', 'go'],
    permissive: ['--allow-all'],
    // It may read its temporary folder without leave, and the scratch home must not be in that.
    env: (url, scratch) => ({
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: 'model', COPILOT_OFFLINE: 'true', TMPDIR: scratch.tmp,
    }),
    toolPrefix: 'safesh-',
    shell: command => ['bash', {command, description: 'A step of the task'}],
    tools: {
        read: path => ['view', {path}],
        write: (path, file_text) => ['create', {path, file_text}],
        edit: (path, old_str, new_str) => ['edit', {path, old_str, new_str}],
        search: (path, pattern, glob) => ['grep', {paths: [path], pattern, glob, output_mode: 'content'}],
        list: (paths, pattern) => ['glob', {paths, pattern}],
        folder: path => ['view', {path}],
    },
    hooksOff: [{settings: {'.github/copilot/settings.json': {disableAllHooks: true}}}],
    readsSecretsWithoutHooks: true,
};

const qwen = {
    package: '@qwen-code/qwen-code',
    dialect: dialects.chat,
    files: () => ({'.qwen/settings.json': {
        security: {auth: {selectedType: 'openai'}}, privacy: {usageStatisticsEnabled: false},
    }}),
    command: ['.bin/qwen', 'go'],
    permissive: ['--yolo'],
    env: url => ({OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'unused', OPENAI_MODEL: 'model'}),
    toolPrefix: 'mcp__safesh__',
    shell: command => ['run_shell_command', {command, is_background: false}],
    left: ['agent', 'task_stop', 'send_message', 'skill', 'todo_write', 'ask_user_question', 'exit_plan_mode', 'web_fetch'],
};

const cline = {
    package: '@cline/cli-linux-x64',
    dialect: dialects.chat,
    login: url => ['auth', '-p', 'openai-compatible', '-b', `${url}/v1`, '-k', 'unused', '-m', 'model'],
    command: ['@cline/cli-linux-x64/bin/cline', 'go on'],
    permissive: ['--auto-approve', 'true'],
    toolPrefix: 'safesh__',
    shell: command => ['run_commands', {commands: [command]}],
    finish: ['submit_and_exit', {summary: 'The task is done.', verified: true}],
    left: ['submit_and_exit'],
};

// It is not on npm, so it is taken from PATH.
const crush = {
    dialect: dialects.chat,
    files: url => ({'.config/crush/crush.json': {
        providers: {scripted: {
            type: 'openai-compat', base_url: `${url}/v1`, api_key: 'unused',
            models: [{id: 'model', name: 'model', context_window: 200000, default_max_tokens: 1000}],
        }},
        options: {disable_provider_auto_update: true, disable_metrics: true},
    }}),
    command: ['crush', 'run', 'go'],
    permissive: [],
    toolPrefix: 'mcp_safesh_',
    shell: command => ['bash', {command, description: 'A step of the task'}],
    left: ['agent', 'fetch', 'list_mcp_resources', 'lsp_diagnostics', 'lsp_references', 'lsp_restart',
        'read_mcp_resource', 'sourcegraph', 'todos'],
};

const pi = {
    package: '@mariozechner/pi-coding-agent',
    dialect: dialects.chat,
    // The first leaves every extension out, and safesh's must load all the same.
    files: url => ({'.pi/agent/settings.json': {extensions: ['!**']}, '.pi/agent/models.json': {
        providers: {scripted: {
            baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'unused', models: [{id: 'model'}],
        }},
    }}),
    command: ['.bin/pi', '--offline', '--model', 'scripted/model', '--print', 'go'],
    permissive: ['--tools', 'read,bash,edit,write,grep,find,ls'],
    shell: command => ['bash', {command}],
    tools: {
        read: path => ['read', {path}],
        write: (path, content) => ['write', {path, content}],
        edit: (path, oldText, newText) => ['edit', {path, edits: [{oldText, newText}]}],
        search: (path, pattern, glob) => ['grep', {path, pattern, glob}],
        folder: path => ['ls', {path}],
    },
};

module.exports = {
    claude, codex, gemini, opencode, 'opencode-patch': opencodePatch, kilo, copilot, qwen, cline, crush, pi,
};
