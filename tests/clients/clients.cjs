// Every client under test, by name. Each has its npm `package`, and a `test` that takes a Scratch.
'use strict';

const CLIENTS = {...require('./sdk.cjs'), ...require('./agents.cjs'), ...require('./reviewers.cjs'), ...require('./manual.cjs')};

// Gives [name, client] for each name, or for all if there is none.
function choose(names) {
    const known = Object.keys(CLIENTS);
    const unknown = names.find(name => !known.includes(name));
    if (unknown)
        throw new Error(`no client is called ${unknown}: choose from ${known.join(', ')}`);
    return (names.length ? names : known).map(name => [name, CLIENTS[name]]);
}

module.exports = {choose};
