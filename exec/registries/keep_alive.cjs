// Loaded into pnpm. Up to version 10 it keeps no connection to a proxy, and so pays a TLS handshake for each request.
'use strict';

const { Agent } = require('node:http');
const addRequest = Agent.prototype.addRequest;

Agent.prototype.addRequest = function (...words) {
  if (this.proxy) this.keepAlive = true;
  return addRequest.apply(this, words);
};

// The scripts that pnpm runs get the options that they would get without safesh.
const options = (process.env.NODE_OPTIONS ?? '').replace(` --require=${__filename}`, '');
if (options) process.env.NODE_OPTIONS = options;
else delete process.env.NODE_OPTIONS;
