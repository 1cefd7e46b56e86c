// The manual's examples for the agent SDKs, each run as it stands there.
'use strict';
const fs = require('fs');
const path = require('path');
const dialects = require('./dialects.cjs');
const {Model} = require('./model.cjs');
const task = require('./task.cjs');

const MANUAL = path.join(__dirname, '../../docs/reference/clients.md');

// `prelude` points the example at the scripted model.
async function test({heading, dialect, prelude, toolPrefix}, scratch) {
    const [, example] = fs.readFileSync(MANUAL, 'utf8').split(`### ${heading}\n`)[1].match(/```js\n(.*?)```/s);
    const model = new Model(dialect, scratch.transcript);
    const url = await model.listen(), script = path.join(scratch.root, 'example.mjs');
    fs.symlinkSync(scratch.modules, path.join(scratch.root, 'node_modules'));
    fs.writeFileSync(script, `const task = 'go', url = '${url}';\n${prelude}\n${example}`);
    try {
        await model.play(scratch.runClient(['node', script]),
            () => task.complete(task.overMcp((tool, args) => model.call(toolPrefix + tool, args)), scratch));
    } finally {
        model.close();
    }
}

const describe = sdk =>
    ({package: sdk.package, test: scratch => test({dialect: dialects.chat, toolPrefix: '', ...sdk}, scratch)});

module.exports = {
    'claude-sdk': describe({
        heading: 'Claude Agent SDK',
        package: '@anthropic-ai/claude-agent-sdk',
        dialect: dialects.messages,
        toolPrefix: 'mcp__safesh__',
        prelude: `Object.assign(process.env, {ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'unused',
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1'});`,
    }),
    'openai-sdk': describe({
        heading: 'OpenAI Agents SDK',
        package: '@openai/agents',
        prelude: `import {setOpenAIAPI, setTracingDisabled} from '@openai/agents';
            Object.assign(process.env, {OPENAI_BASE_URL: url, OPENAI_API_KEY: 'unused'});
            setOpenAIAPI('chat_completions');
            setTracingDisabled(true);`,
    }),
    'vercel-sdk': describe({
        heading: 'Vercel AI SDK',
        package: ['ai', '@ai-sdk/mcp', '@ai-sdk/openai-compatible'],
        prelude: `import {createOpenAICompatible} from '@ai-sdk/openai-compatible';
            const model = createOpenAICompatible({name: 'scripted', baseURL: url})('model');`,
    }),
};
