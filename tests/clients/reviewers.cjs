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

async function testReviewer(name, scratch, allowedTools, more = () => []) {
    const agent = programs[name], facts = await serveFacts(), model = new Model(agent.dialect, scratch.transcript);
    const url = await model.listen();
    // Each review takes one turn. A client that is offered no tool gets the same answer.
    let verdict;
    model.dialect = {...agent.dialect, say: () => agent.dialect.say(`It is known.\n${verdict}`)};
    const offered = new Set();
    model.server.on('turn', (body, response) => {
        agent.dialect.offered(body).forEach(tool => offered.add(tool));
        response.writeHead(200, {'content-type': 'text/event-stream'});
        response.end(model.dialect.say().map(event => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''));
    });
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
        scratch.env.PATH = `${scratch.home}/bin:${scratch.env.PATH}`;
        assert.match(scratch.run(scratch.safesh, 'init', name), /becomes the reviewer/);
        const file = path.join(scratch.home, '.config/safesh/config.yaml');
        fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(']}', `${more(url).map(word => `,${JSON.stringify(word)}`).join('')}]}`));

        verdict = 'APPROVE';
        await safesh('vet', 'npm:sound');
        await safesh('doctor', '--reviewer').catch(({stdout}) => scratch.transcript.push(stdout));
        assert.match(scratch.transcript.join('\n'), /^ok +review +npm:/m);
        verdict = 'REJECT: it imitates another';
        await assert.rejects(safesh('vet', 'npm:doubtful'), ({stdout}) => /package\.rejected.*imitates/.test(stdout));
        assert.deepEqual([...offered], allowedTools);
    } finally {
        model.close();
        facts.close();
        facts.closeAllConnections();
    }
}

const describe = (name, ...rest) => ({package: programs[name].package, test: scratch => testReviewer(name, scratch, ...rest)});

module.exports = {
    'claude-reviewer': describe('claude', ['WebSearch']),
    // It ignores the user's settings, which are what names the scripted model.
    'codex-reviewer': describe('codex', [], url => ['-c', 'model_provider="scripted"', '-c',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`]),
    'gemini-reviewer': describe('gemini', ['google_web_search'], () => ['--model', 'gemini-2.5-flash']),
};
