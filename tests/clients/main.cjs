// Takes each chosen client through the task, and counts the outcomes. Start it with `run`.
'use strict';
const path = require('path');
const {choose} = require('./clients.cjs');
const {Scratch} = require('./scratch.cjs');

async function passes(name, client, safesh, modules) {
    const scratch = new Scratch(safesh, modules);
    try {
        await client.test(scratch);
        console.log(`ok   ${name}`);
        return true;
    } catch (error) {
        console.log(`FAIL ${name}: ${error.stack}\n${scratch.transcript.join('\n')}`);
        return false;
    } finally {
        scratch.remove();
    }
}

async function main([safesh, modules, ...names]) {
    const clients = choose(names);
    let passed = 0;
    for (const [name, client] of clients)
        passed += await passes(name, client, path.resolve(safesh), path.resolve(modules));
    console.log(`${passed} passed, ${clients.length - passed} failed`);
    process.exitCode = passed === clients.length ? 0 : 1;
}

main(process.argv.slice(2));
