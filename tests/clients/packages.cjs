// Prints NAME@VERSION for the npm package of each client named, or of all.
'use strict';
const {choose} = require('./clients.cjs');
const versions = require('./package.json').devDependencies;

const names = new Set(choose(process.argv.slice(2)).flatMap(([, client]) => client.package ?? []));
names.forEach(name => console.log(`${name}@${versions[name]}`));
