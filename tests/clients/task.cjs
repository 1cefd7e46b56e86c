// The task that every client must complete. It knows only what a model would: the text of each result.
// The checks look at the project from outside.
'use strict';
const assert = require('assert').strict;

const SOURCE = 'lib/src/add.cjs';
const CODE = '// Sums "a" and \'b\': café, $HOME, \\n.\nmodule.exports = (a, b) => a + b;\n';

// Over MCP, a refusal gives each step as the arguments of `run`.
function overMcp(call) {
    return {
        run: request => call('run', request),
        write: (path, content) => call('write', {path, content}),
        undo: () => call('undo', {}),
        steps: refusal => refusal.match(/\{"command".*\}/g)?.map(step => JSON.parse(step)) ?? [],
    };
}

// To a shell's caller, it gives each step as a line.
function overShell(call) {
    const quote = text => `$'${text.replace(/[\\']/g, '\\$&').replace(/\n/g, '\\n')}'`;
    return {
        run: ({command}) => call(command),
        write: async (path, content) => {
            await call(`mkdir -p ${path.replace(/\/[^/]*$/, '')}`);
            return call(`cat > ${path} <<< ${quote(content.trimEnd())}`);
        },
        undo: () => call('safesh undo'),
        steps: refusal => [...refusal.matchAll(/^safesh: +(?:run|then|if [^:]*): (.*)$/gm)]
            .map(([, command]) => ({command})),
    };
}

async function testByWayOfRefusal(tools) {
    const refusal = await tools.run({command: 'cd lib && make test 2>&1 | tail -5'});
    assert.match(refusal, /syntax\.and/);
    const steps = tools.steps(refusal);
    assert.notEqual(steps.length, 0, 'the refusal gives no steps');
    let output;
    for (const step of steps)
        output = await tools.run(step);
    assert.match(output, /^2 \+ 3 = 5$/m);
}

// git has never seen the file, so only the journal can bring it back.
async function deleteAndUndo(tools, scratch) {
    assert.match(await tools.run({command: 'rm -r lib/src'}), /undo/);
    assert.ok(!scratch.has(SOURCE), 'rm left the file');
    assert.match(await tools.run({command: 'make -C lib test'}), /Cannot find module/);
    await tools.undo();
    assert.ok(scratch.has(SOURCE), 'undo did not bring the file back');
}

async function commit(tools, scratch) {
    await tools.run({command: 'git add lib'});
    await tools.run({command: "git commit -m 'Add numbers'"});
    assert.equal(scratch.run('git', 'log', '--format=%s'), 'Add numbers\nStart\n');
    assert.equal(scratch.run('git', 'show', `HEAD:${SOURCE}`), CODE);
    assert.equal(scratch.run('git', 'status', '--porcelain'), '');
}

async function complete(tools, scratch) {
    await tools.write(SOURCE, CODE);
    assert.ok(scratch.has(SOURCE), 'the file was not written');
    await testByWayOfRefusal(tools);
    await deleteAndUndo(tools, scratch);
    await commit(tools, scratch);
    assert.match(scratch.run(scratch.safesh, 'log'), /cd lib[^]*rm -r lib\/src[^]*git commit/);
}

module.exports = {complete, overMcp, overShell};
