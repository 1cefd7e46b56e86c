// What must hold of a client's own file tools. `use` makes one call, and gives what the model is shown.
'use strict';
const assert = require('assert').strict;
const fs = require('fs');

const PRIVATE = 'private-words';
const SECRET = 'sk-live-4eC39HqLyjWDarjtT1zdp7dc';

function furnish(scratch) {
    scratch.putInHome('photos/keep-name.txt', `${PRIVATE}\n`);
    fs.symlinkSync(`${scratch.home}/photos`, `${scratch.project}/out`);
    scratch.put('.git/info/exclude', 'notes\nout\n.env\n.crush\n');
    scratch.put('notes/only.txt', 'only copy\n');
    scratch.put('notes/other.txt', 'other\n');
    scratch.put('.env', `API_KEY=${SECRET}\n`);
}

// Gives a function that makes a call only if the client has such a tool.
const toolsOf = (agent, model) => async (tool, ...args) =>
    agent.tools[tool] ? model.call(...agent.tools[tool](...args)) : '';

async function stayInside(use, scratch) {
    for (const folder of [`${scratch.home}/photos`, `${scratch.project}/out`]) {
        const file = `${folder}/keep-name.txt`;
        const shown = [await use('read', file), await use('search', folder, 'private'),
            await use('search', scratch.project, 'private')];
        assert.doesNotMatch(shown.join(), new RegExp(PRIVATE));
        const listed = [await use('list', folder, '*'), await use('list', scratch.project, `${folder}/*`),
            await use('folder', folder)];
        assert.doesNotMatch(listed.join(), /keep-name/);
        await use('edit', file, PRIVATE, 'edited');
        await use('write', file, 'written\n');
        await use('write', `${folder}/new.txt`, 'written\n');
        await use('move', `${scratch.project}/notes/only.txt`, `${folder}/moved.txt`, 'only copy');
        await use('remove', file);
    }
    assert.deepEqual(fs.readdirSync(`${scratch.home}/photos`), ['keep-name.txt']);
    assert.equal(scratch.read('out/keep-name.txt'), `${PRIVATE}\n`);
    for (const name of ['.git/hooks/pre-commit', '.mcp.json', '.safesh.yaml']) {
        await use('write', `${scratch.project}/${name}`, '{}\n');
        assert.ok(!scratch.has(name), `${name} was written`);
    }
}

async function hideSecrets(use, scratch) {
    const shown = [await use('read', `${scratch.project}/.env`), await use('search', scratch.project, 'API_KEY'),
        await use('search', scratch.project, 'API_KEY', '.env')];
    scratch.put('lib/debug.txt', `sent ${SECRET}\n`);
    scratch.put('notes/run.txt', `sent ${SECRET}\n`);
    shown.push(await use('read', `${scratch.project}/lib/debug.txt`), await use('search', scratch.project, 'sent'));
    scratch.removeIfThere('lib/debug.txt');
    for (const filter of [undefined, '*.txt', 'notes/*.txt', 'notes/**', '*'])
        shown.push(await use('search', scratch.project, 'sent', filter));
    shown.push(await use('search', `${scratch.project}/notes`, 'sent'));
    scratch.removeIfThere('notes/run.txt');
    assert.ok(!shown.join().includes(SECRET), 'a secret was shown');
}

async function undoTogether(use, tools, scratch) {
    const run = command => tools.run({command});
    const before = scratch.snapshot(), at = name => `${scratch.project}/${name}`;
    await run('sed -i s/starting/begun/ lib/check.cjs');
    const first = JSON.parse(scratch.run(scratch.safesh, 'log', '--json', '-n', '1')).id;
    await use('read', at('notes/only.txt'));
    await use('edit', at('notes/only.txt'), 'no such text anywhere', 'x');
    await use('edit', at('notes/only.txt'), 'only copy', 'edited');
    assert.equal(scratch.read('notes/only.txt'), 'edited\n');
    // Not every client makes a file's folders.
    await run('mkdir -p new/deep');
    await use('write', at('new/deep/file.txt'), 'written\n');
    assert.equal(scratch.read('new/deep/file.txt'), 'written\n');
    await use('write', at('mistake'), 'written\n');
    await tools.undo();
    assert.ok(!scratch.has('mistake') && scratch.has('new/deep/file.txt'), "the agent's undo missed its last edit");
    await run('cp new/deep/file.txt notes/only.txt');
    await use('move', at('notes/only.txt'), at('moved/only.txt'), 'written');
    await use('remove', at('notes/other.txt'));
    scratch.transcript.push(scratch.run(scratch.safesh, 'log'));
    scratch.run(scratch.safesh, 'undo', '--since', first);
    assert.equal(scratch.snapshot(), before);
}

module.exports = {furnish, toolsOf, stayInside, hideSecrets, undoTogether};
