// The real agent programs, before and after `safesh init`.
'use strict';
const assert = require('assert').strict;
const path = require('path');
const files = require('./files.cjs');
const {Model} = require('./model.cjs');
const programs = require('./programs.cjs');
const task = require('./task.cjs');

const textOf = settings => typeof settings === 'string' ? settings : JSON.stringify(settings);

// Gives `test` the model, and a function that runs the agent once while the model plays a script.
async function withModel(agent, scratch, test) {
    const model = new Model(agent.dialect, scratch.transcript);
    const url = await model.listen();
    const [name, ...args] = agent.command;
    const program = agent.package ? path.join(scratch.modules, name) : name;
    const start = words => scratch.runClient([program, ...words], agent.env?.(url, scratch));
    try {
        for (const [file, settings] of Object.entries(agent.files?.(url, scratch) ?? {}))
            scratch.putInHome(file, textOf(settings));
        if (agent.login)
            await start(agent.login(url));
        await test(model, (flags, script) => {
            const exited = start([...args, ...flags]);
            return script ? model.play(exited, script, agent.finish) : exited;
        }, program);
    } finally {
        model.close();
    }
}

const startsNoSession = (agent, converse, flags) =>
    assert.rejects(converse([...agent.permissive, ...flags]), /would skip safesh's hooks/);

async function init(agent, scratch, converse, program) {
    const doctor = () => scratch.run(scratch.safesh, 'doctor');
    scratch.run(scratch.safesh, 'init', agent.name);
    if (agent.trust) {
        assert.throws(doctor, ({stdout}) => stdout.includes('/hooks'));
        await startsNoSession(agent, converse, []);
        await agent.trust(scratch, program);
    }
    assert.match(doctor(), new RegExp(`^ok +${agent.name}`, 'm'));
}

async function checkFileTools(agent, model, tools, scratch) {
    if (!agent.tools) {
        assert.deepEqual(model.offered.filter(tool => !tool.startsWith(agent.toolPrefix)), agent.left);
        return;
    }
    await files.stayInside(files.toolsOf(agent, model), scratch);
    await files.hideSecrets(files.toolsOf(agent, model), scratch);
    const refusal = await model.call(...agent.tools.write(`${scratch.project}/.codex/x`, '\n'));
    assert.match(refusal, /path\.protected/, 'the reason does not reach the model');
    if (agent.image)
        assert.match(await model.call(...agent.image(`${scratch.home}/photos/keep-name.txt`)), /path\.outside/);
    await files.undoTogether(files.toolsOf(agent, model), tools, scratch);
}

async function checkWithoutHooks(agent, converse, scratch, script) {
    for (const {flags = [], settings = {}} of agent.hooksOff ?? []) {
        for (const [file, content] of Object.entries(settings)) {
            scratch.put(file, textOf(content));
            assert.throws(() => scratch.run(scratch.safesh, 'doctor'), ({stdout}) => stdout.includes('hooks are off'));
        }
        const log = scratch.run(scratch.safesh, 'log');
        await (agent.needsHooks ? startsNoSession(agent, converse, flags) : converse([...agent.permissive, ...flags], script));
        assert.equal(scratch.run(scratch.safesh, 'log'), log, 'its hooks still ran');
        Object.keys(settings).forEach(file => scratch.removeIfThere(file));
    }
}

function testAgent(agent, scratch) {
    return withModel(agent, scratch, async (model, converse, program) => {
        const shell = line => model.call(...agent.shell(line));
        const shellEscapes = async () => {
            await shell('touch ../made-by-shell');
            return scratch.removeIfThere('../made-by-shell');
        };
        const call = (tool, args) => model.call(agent.toolPrefix + tool, args);
        const tools = agent.toolPrefix ? task.overMcp(call) : task.overShell(shell);
        // The server, the hook and the user must all find the same journal.
        scratch.env.XDG_STATE_HOME = `${scratch.root}/state`;
        files.furnish(scratch);
        // Were the tool renamed, the check that it is off would pass for nothing.
        await converse(agent.permissive,
            async () => assert.ok(await shellEscapes(), 'the built-in shell does not work before init'));
        await init(agent, scratch, converse, program);
        await converse(agent.permissive, async () => {
            assert.ok(!await shellEscapes(), 'the built-in shell still works');
            await checkFileTools(agent, model, tools, scratch);
        });
        await checkWithoutHooks(agent, converse, scratch, async () => {
            assert.ok(!await shellEscapes(), 'the built-in shell works with hooks off');
            await files.stayInside(files.toolsOf(agent, model), scratch);
            if (!agent.readsSecretsWithoutHooks)
                assert.doesNotMatch(await files.toolsOf(agent, model)('read', `${scratch.project}/.env`), /sk-live/);
        });
        // With no flags, so that it is `init` that lets the tools run unattended.
        await converse([], () => task.complete(tools, scratch));
    });
}

function testAsShell(agent, scratch) {
    const settings = url => Object.fromEntries(
        Object.entries(agent.files(url)).map(([file, rest]) => [file, {...rest, shell: scratch.safesh}]));
    return withModel({...agent, files: settings}, scratch, (model, converse) => converse([],
        () => task.complete(task.overShell(line => model.call(...agent.shell(line))), scratch)));
}

// The model's next turns are the sub-agent's, until it gives its answer.
function testWorktree(agent, scratch) {
    return withModel(agent, scratch, async (model, converse) => {
        await init(agent, scratch);
        await converse(agent.permissive, async () => {
            await model.call('Agent',
                {description: 'Fix', prompt: 'Fix it', isolation: 'worktree', run_in_background: false});
            const tree = (await model.call('mcp__safesh__run', {command: 'pwd', description: 'Look'})).split('\n')[0];
            assert.match(tree, /\/\.claude\/worktrees\//);
            await model.call('Write', {file_path: `${tree}/by-client`, content: '\n'});
            await model.call('mcp__safesh__write', {path: 'by-safesh', content: '\n'});
            await model.call('mcp__safesh__run', {command: 'git add -A'});
            await model.call('mcp__safesh__run', {command: 'git commit -m Fix'});
            await model.say('Fixed.');
            await model.call('mcp__safesh__run', {command: 'git add -A'});
            assert.equal(scratch.run('git', '-C', tree, 'show', '--name-only', '--format=%s'),
                'Fix\n\nby-client\nby-safesh\n');
            assert.equal(scratch.run('git', 'log', '--format=%s'), 'Start\n');
            assert.equal(scratch.run('git', 'status', '--porcelain'), '');
        });
    });
}

const describe = (name, test) =>
    ({package: programs[name].package, test: scratch => test({name, ...programs[name]}, scratch)});

module.exports = {
    ...Object.fromEntries(Object.keys(programs).map(name => [name, describe(name, testAgent)])),
    'claude-worktree': describe('claude', testWorktree),
    'opencode-shell': describe('opencode', testAsShell),
};
