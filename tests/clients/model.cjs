// A model on loopback whose every answer comes from a script.
'use strict';
const {on, once} = require('events');
const http = require('http');
const {json} = require('stream/consumers');

const frame = event => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

function answer(response, events) {
    response.writeHead(200, {'content-type': 'text/event-stream'});
    response.end(events.map(frame).join(''));
}

class Model {
    constructor(dialect, transcript) {
        this.dialect = dialect;
        this.transcript = transcript;
        this.calls = 0;
        this.server = http.createServer((request, response) => {
            this.receive(request, response).catch(() => response.writeHead(400).end());
        });
        this.turns = on(this.server, 'turn');
    }

    async listen() {
        await once(this.server.listen(0, '127.0.0.1'), 'listening');
        return `http://127.0.0.1:${this.server.address().port}`;
    }

    // A request that offers no tools is a client's side question, such as a title for the chat.
    async receive(request, response) {
        const body = await json(request);
        if (this.dialect.offered(body).length)
            this.server.emit('turn', body, response);
        else
            answer(response, this.dialect.say('A test'));
    }

    async nextTurn() {
        [this.body, this.response] = (await this.turns.next()).value;
    }

    get offered() {
        return this.dialect.offered(this.body);
    }

    // Asks the client to call a tool, and gives the text that the client shows the model for it.
    async call(tool, args) {
        this.transcript.push(`> ${tool} ${JSON.stringify(args)}`);
        answer(this.response, this.dialect.call(`call_${++this.calls}`, tool, args));
        await this.nextTurn();
        const result = this.dialect.result(this.body);
        this.transcript.push(result);
        return result;
    }

    async say(text) {
        answer(this.response, this.dialect.say(text));
        await this.nextTurn();
    }

    // Plays `script` to a client that has just been started. `exited` is the promise of its end, and `finish`
    // the call that ends it, if plain text does not.
    async play(exited, script, finish) {
        const played = this.nextTurn().then(script);
        const leftEarly = exited.then(() => Promise.reject(new Error('the client left before the script ended')));
        try {
            await Promise.race([played, leftEarly]);
        } finally {
            if (this.response?.writableEnded === false)
                answer(this.response, finish ? this.dialect.call('last', ...finish) : this.dialect.say('Done.'));
            await exited;
        }
    }

    close() {
        this.server.close();
        this.server.closeAllConnections();
    }
}

module.exports = {Model};
