// Four model APIs, as far as a scripted model needs them. `offered` and `result` read a request's body;
// `call` and `say` give the events of an answer.
'use strict';
const {randomUUID} = require('crypto');

const textOf = content => typeof content === 'string' ? content : content.map(part => part.text).join('\n');

const responseEvents = item => [
    {type: 'response.created', response: {id: 'response'}},
    {type: 'response.output_item.done', item},
    {type: 'response.completed', response: {id: 'response'}},
];

// Codex offers some tools only to scripts, as headings in the description of its `exec` tool.
const scriptTools = tool => [...tool.description.matchAll(/^### `(\w+)`/gm)].map(([, name]) => `tools.${name}`);

// A tool is written NAMESPACE.NAME, where the namespace `tools` holds those for scripts.
const responses = {
    offered: body => body.input.flatMap(item => item.tools ?? []).flatMap(
        namespace => namespace.tools.flatMap(tool => [`${namespace.name}.${tool.name}`, ...scriptTools(tool)])),
    result: body => textOf(body.input.filter(item => item.type.endsWith('_call_output')).pop().output),
    call(id, tool, args) {
        const [namespace, name] = tool.split('.');
        const json = JSON.stringify(args);
        return responseEvents(namespace === 'tools'
            ? {type: 'custom_tool_call', call_id: id, name: 'exec', input: `text(await ${tool}(${json}))`}
            : {type: 'function_call', call_id: id, namespace, name, arguments: json});
    },
    say: text => responseEvents({type: 'message', role: 'assistant', content: [{type: 'output_text', text}]}),
};

const geminiEvents = part => [{candidates: [{content: {role: 'model', parts: [part]}, finishReason: 'STOP'}]}];

// Gemini CLI and Qwen Code put the parts of a failed result, as JSON, at the end of a sentence of their own.
function geminiError(error) {
    const parts = error.match(/with response: (\[.*\])/s);
    const response = parts && JSON.parse(parts[1])[0].functionResponse.response;
    return parts ? textOf((response.error ?? response).content) : error;
}

const gemini = {
    offered: body => (body.tools ?? []).flatMap(tool => tool.functionDeclarations ?? []).map(tool => tool.name),
    result(body) {
        const parts = body.contents.flatMap(content => content.parts);
        const {output, error} = parts.filter(part => part.functionResponse).pop().functionResponse.response;
        return output ?? geminiError(error);
    },
    call: (id, name, args) => geminiEvents({functionCall: {id, name, args}}),
    say: text => geminiEvents({text}),
};

const chatEvents = (delta, reason) => [{choices: [{index: 0, delta, finish_reason: reason}]}];

// Some clients hand an MCP result on as JSON.
function unwrap(text) {
    if (!/^(\{"content":)?\[\{"type":"text"/.test(text))
        return geminiError(text);
    const result = JSON.parse(text);
    return textOf(result.content ?? result);
}

const chat = {
    offered: body => (body.tools ?? []).map(tool => tool.function.name),
    result: body => unwrap(textOf(body.messages.filter(message => message.role === 'tool').pop().content)),
    call: (id, name, args) => chatEvents(
        {tool_calls: [{index: 0, id, type: 'function', function: {name, arguments: JSON.stringify(args)}}]},
        'tool_calls'),
    say: content => chatEvents({content}, 'stop'),
};

const messageEvents = (block, delta, reason) => [
    {type: 'message_start', message: {id: randomUUID(), role: 'assistant', content: [], usage: {input_tokens: 1}}},
    {type: 'content_block_start', index: 0, content_block: block},
    {type: 'content_block_delta', index: 0, delta},
    {type: 'content_block_stop', index: 0},
    {type: 'message_delta', delta: {stop_reason: reason}, usage: {output_tokens: 1}},
    {type: 'message_stop'},
];

const messages = {
    offered: body => (body.tools ?? []).map(tool => tool.name),
    result: body => textOf(body.messages.flatMap(message => message.content)
        .filter(part => part.type === 'tool_result').pop()?.content ?? ''),
    call: (id, name, args) => messageEvents({type: 'tool_use', id, name, input: {}},
        {type: 'input_json_delta', partial_json: JSON.stringify(args)}, 'tool_use'),
    say: text => messageEvents({type: 'text', text: ''}, {type: 'text_delta', text}, 'end_turn'),
};

module.exports = {responses, gemini, chat, messages};
