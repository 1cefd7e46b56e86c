// The official SDK's clients. They have no settings, so they start the server that `init` gave to Claude Code.
'use strict';
const assert = require('assert').strict;
const task = require('./task.cjs');

async function test(sdk, scratch) {
    const load = name => require(require.resolve(`${sdk.package}${name}`, {paths: [scratch.modules]}));
    const {Client} = load(sdk.clientModule);
    const {StdioClientTransport} = load(sdk.stdioModule);
    scratch.run(scratch.safesh, 'init', 'claude');
    const {command, args} = scratch.jsonInHome('.claude.json').mcpServers.safesh;

    const client = new Client({name: 'test', version: '1'}, sdk.options);
    const errors = [];
    client.onerror = error => errors.push(error);
    try {
        await client.connect(new StdioClientTransport({command, args, cwd: scratch.project, env: scratch.env}));
        const {tools} = await client.listTools();
        assert.deepEqual(tools.map(tool => tool.name).sort(), ['edit', 'jobs', 'log', 'read', 'run', 'undo', 'write']);
        await task.complete(task.overMcp(async (name, args) => {
            const [{text}] = (await client.callTool({name, arguments: args})).content;
            scratch.transcript.push(`> ${name} ${JSON.stringify(args)}`, text);
            return text;
        }), scratch);
        assert.deepEqual(errors, []);
    } finally {
        await client.close();
    }
}

const describe = sdk => ({package: sdk.package, test: scratch => test(sdk, scratch)});

module.exports = {
    'sdk': describe({
        package: '@modelcontextprotocol/sdk',
        clientModule: '/client/index.js',
        stdioModule: '/client/stdio.js',
    }),
    // With a pinned revision, the client fails rather than fall back to the handshake.
    'sdk-stateless': describe({
        package: '@modelcontextprotocol/client',
        clientModule: '',
        stdioModule: '/stdio',
        options: {versionNegotiation: {mode: {pin: '2026-07-28'}}},
    }),
};
