// The real agent programs as the package reviewer that `safesh init` sets, against facts on loopback.
'use strict';
const assert = require('assert').strict;
const {once} = require('events');
const fs = require('fs');
const http = require('http');
const path = require('path');
const {Model} = require('./model.cjs');
const programs = require('./programs.cjs');

const SOURCES = ['npm', 'npm_downloads', 'deps_dev', 'github', 'osv'];
const LONG_AGO = '2020-01-01T00:00:00Z';

// One reply serves as every source's, for any package.
async function serveFacts() {
    const server = http.createServer((request, response) => response.end(JSON.stringify(request.url.startsWith('/osv') ? {} : {
        versions: {'1.0.0': {}}, 'dist-tags': {latest: '1.0.0'}, time: {created: LONG_AGO, '1.0.0': LONG_AGO},
        repository: 'mock/any', downloads: 1000, stargazers_count: 1000,
    })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}

async function testReviewer(name, scratch, checkTools, more = () => []) {
    const agent = programs[name], facts = await serveFacts(), model = new Model(agent.dialect, scratch.transcript);
    const url = await model.listen();
    // What safesh inherits when the client itself has started it.
    const env = {...agent.env?.(url), CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'cli', GEMINI_CLI: '1'};
    const safesh = (...args) => scratch.runClient([scratch.safesh, ...args], env);
    try {
        for (const [file, settings] of Object.entries(agent.files?.(url) ?? {}))
            scratch.putInHome(file, typeof settings === 'string' ? settings : JSON.stringify(settings));
        const urls = SOURCES.map(source => `    ${source}: http://127.0.0.1:${facts.address().port}/${source}\n`);
        scratch.putInHome('.config/safesh/config.yaml', `packages:\n  urls:\n${urls.join('')}`);
        scratch.putInHome('bin/.keep', '');
        fs.symlinkSync(path.join(scratch.modules, agent.command[0]), path.join(scratch.home, 'bin', name));
        fs.symlinkSync(process.execPath, path.join(scratch.home, 'bin/node'));
        Object.assign(scratch.env, {PATH: `${scratch.home}/bin:${scratch.env.PATH}`});
        assert.match(scratch.run(scratch.safesh, 'init', name), /becomes the reviewer/);
        const file = path.join(scratch.home, '.config/safesh/config.yaml');
        fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(']}', `${more(url).map(word => `,${JSON.stringify(word)}`).join('')}]}`));

        const review = async (verdict, ...args) => {
            model.dialect = {...agent.dialect, say: () => agent.dialect.say(`It is known.\n${verdict}`)};
            await model.play(safesh(...args), () => checkTools(model, scratch));
        };
        await review('APPROVE', 'vet', 'npm:sound');
        await assert.rejects(review('REJECT: it imitates another', 'vet', 'npm:doubtful'),
            ({stdout}) => /package\.rejected.*imitates/.test(stdout));
    } finally {
        model.close();
        facts.close();
        facts.closeAllConnections();
    }
}

const describe = (name, ...rest) => ({package: programs[name].package, test: scratch => testReviewer(name, scratch, ...rest)});

const offers = (...tools) => model => assert.deepEqual(model.offered, tools);

// Codex lists apply_patch whatever it is told, so that has to fail.
async function checkCodexTools(model, scratch) {
    assert.deepEqual(model.offered.filter(tool => tool.startsWith('tools.') && !/mcp_resource|clock/.test(tool)),
        ['tools.apply_patch', 'tools.web__run']);
    const patch = `*** Begin Patch\n*** Update File: ${scratch.home}/.gitconfig\n@@\n-[user]\n+[]\n*** End Patch`;
    assert.match(await model.call('tools.apply_patch', patch), /No execution environment/);
}

module.exports = {
    // The first is no tool, but keeps a place in the list.
    'claude-reviewer': describe('claude', offers('DeferredToolPlaceholder', 'WebSearch')),
    // It ignores the user's settings, which are what names the scripted model.
    'codex-reviewer': describe('codex', checkCodexTools, url => ['-c', 'model_provider="scripted"', '-c',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses",supports_standalone_web_search=true}`]),
    'gemini-reviewer': describe('gemini', offers('google_web_search'), () => ['--model', 'gemini-2.5-flash']),
};
