// Loaded before any of the project's code: keeps require, import and getBuiltinModule to the allowed built-in
// modules. Which files can be loaded is for the permission model to say.
/* global process, __dirname, __filename */
'use strict';

const Module = require('node:module');
const threads = require('node:worker_threads');
const allowed = new Set(require('node:fs').readFileSync(`${__dirname}/modules`, 'utf8').split(' '));

function refuse(message) {
  throw Object.assign(new Error(`safesh: ${message}`), { code: 'ERR_ACCESS_DENIED' });
}

function check(specifier) {
  if (!Module.isBuiltin(specifier)) return;
  const [name] = specifier.replace(/^node:/, '').split('/');
  if (allowed.has(name)) return;
  const remedy = ['child_process', 'cluster', 'worker_threads'].includes(name)
    ? 'send each program as a command of its own'
    : 'the user can add it to node.modules';
  refuse(`the module ${name} is not allowed: ${remedy}`);
}

function checkResolved(result) {
  check(result.url);
  return result;
}

function guardLoader(owner, name) {
  const load = owner[name];
  if (!load) return;
  owner[name] = function (specifier, ...rest) {
    check(specifier);
    return load.call(this, specifier, ...rest);
  };
}

function guardImports() {
  if (Module.registerHooks) {
    Module.registerHooks({ resolve: (specifier, context, next) => checkResolved(next(specifier, context)) });
  } else {
    // Older versions run hooks in a thread, which loads this file again for its `resolve`.
    Module.register(require('node:url').pathToFileURL(__filename));
  }
  // Hooks of this kind would run in that thread, where nothing is guarded.
  Module.register = () => refuse('module.register is not allowed: compile first, then run the result');
  Module.syncBuiltinESMExports();
}

exports.resolve = async (specifier, context, next) => checkResolved(await next(specifier, context));

if (threads.isMainThread) {
  if (!process.permission || process.permission.has('child')) refuse("Node's permission model was lifted");
  guardImports();
  guardLoader(Module, '_load');
  guardLoader(process, 'getBuiltinModule');
}
