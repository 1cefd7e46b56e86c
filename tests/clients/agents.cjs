// The real agent programs, each pointed at the scripted model by settings that `init` has to keep.
'use strict';
const assert = require('assert').strict;
const path = require('path');
const dialects = require('./dialects.cjs');
const {Model} = require('./model.cjs');
const task = require('./task.cjs');

const codex = {
    name: 'codex',
    package: '@openai/codex',
    dialect: dialects.responses,
    settingsFile: '.codex/config.toml',
    // No model is named, since the one that Codex chooses decides how tools are offered.
    settings: url => `model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    command: ['.bin/codex', 'exec', 'go'],
    permissive: ['--sandbox', 'danger-full-access'],
    env: () => ({}),
    toolPrefix: 'mcp__safesh.',
    shellTool: 'tools.exec_command',
    shellArguments: cmd => ({cmd}),
};

const gemini = {
    name: 'gemini',
    package: '@google/gemini-cli',
    dialect: dialects.gemini,
    settingsFile: '.gemini/settings.json',
    settings: () => JSON.stringify({
        security: {auth: {selectedType: 'gemini-api-key'}},
        privacy: {usageStatisticsEnabled: false},
    }),
    command: ['.bin/gemini', '--model', 'gemini-2.5-flash', '--prompt', 'go'],
    permissive: ['--yolo'],
    env: url => ({GEMINI_API_KEY: 'unused', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true'}),
    toolPrefix: 'mcp_safesh_',
    shellTool: 'run_shell_command',
    shellArguments: command => ({command}),
};

const opencode = {
    name: 'opencode',
    package: 'opencode-linux-x64',
    dialect: dialects.chat,
    settingsFile: '.config/opencode/opencode.json',
    settings: (url, more) => JSON.stringify({
        model: 'scripted/model',
        provider: {scripted: {npm: '@ai-sdk/openai-compatible', options: {baseURL: `${url}/v1`}, models: {model: {}}}},
        ...more,
    }),
    command: ['opencode-linux-x64/bin/opencode', 'run', 'go'],
    permissive: [],
    env: () => ({OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true'}),
    toolPrefix: 'safesh_',
    shellTool: 'bash',
    shellArguments: command => ({command, description: 'A step of the task'}),
};

// Gives `test` the model, and a function that runs the agent once while the model plays a script.
async function withModel(agent, scratch, moreSettings, test) {
    const model = new Model(agent.dialect, scratch.transcript);
    const url = await model.listen();
    const [program, ...args] = agent.command;
    const start = flags => scratch.runClient([path.join(scratch.modules, program), ...args, ...flags], agent.env(url));
    try {
        scratch.putInHome(agent.settingsFile, agent.settings(url, moreSettings));
        await test(model, (flags, script) => model.play(start(flags), script));
    } finally {
        model.close();
    }
}

function testOverMcp(agent, scratch) {
    return withModel(agent, scratch, {}, async (model, converse) => {
        const shellWorks = async () => {
            await model.call(agent.shellTool, agent.shellArguments('touch made-by-shell'));
            return scratch.removeIfThere('made-by-shell');
        };
        // Were the tool renamed, the checks that it is off would pass for nothing.
        await converse(agent.permissive, async () => {
            assert.ok(model.offered.includes(agent.shellTool), `no shell before init: ${model.offered}`);
            assert.ok(await shellWorks(), 'the built-in shell does not work before init');
        });
        scratch.run(scratch.safesh, 'init', agent.name);
        await converse(agent.permissive, async () => {
            assert.ok(!model.offered.includes(agent.shellTool), 'the built-in shell is still offered');
            assert.ok(!await shellWorks(), 'the built-in shell still works');
        });
        // With no flags, so that it is `init` that lets the tools run unattended.
        await converse([], async () => {
            assert.ok(model.offered.includes(`${agent.toolPrefix}run`), `no run tool: ${model.offered}`);
            await task.complete(task.overMcp((tool, args) => model.call(agent.toolPrefix + tool, args)), scratch);
        });
    });
}

function testAsShell(agent, scratch) {
    return withModel(agent, scratch, {shell: scratch.safesh}, (model, converse) => converse([],
        () => task.complete(task.overShell(line => model.call(agent.shellTool, agent.shellArguments(line))), scratch)));
}

const describe = (agent, test) => ({package: agent.package, test: scratch => test(agent, scratch)});

module.exports = {
    'codex': describe(codex, testOverMcp),
    'gemini': describe(gemini, testOverMcp),
    'opencode': describe(opencode, testOverMcp),
    'opencode-shell': describe(opencode, testAsShell),
};
