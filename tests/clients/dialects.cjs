// Three model APIs, as far as a scripted model needs them. `offered` and `result` read a request's body;
// `call` and `say` give the events of an answer.
'use strict';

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

// Gemini CLI puts the parts of a failed result, as JSON, at the end of a sentence of its own.
function geminiError(error) {
    const parts = error.match(/with response: (\[.*\])/s);
    return parts ? textOf(JSON.parse(parts[1])[0].functionResponse.response.content) : error;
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

const chat = {
    offered: body => (body.tools ?? []).map(tool => tool.function.name),
    result: body => textOf(body.messages.filter(message => message.role === 'tool').pop().content),
    call: (id, name, args) => chatEvents(
        {tool_calls: [{index: 0, id, type: 'function', function: {name, arguments: JSON.stringify(args)}}]},
        'tool_calls'),
    say: content => chatEvents({content}, 'stop'),
};

module.exports = {responses, gemini, chat};
