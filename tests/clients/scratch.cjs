// A scratch home and a small git project, with an environment that holds nothing of the caller's but node.
'use strict';
const {execFile, execFileSync} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const {promisify} = require('util');

const CLIENT_TIMEOUT_MS = 240000;

const PROJECT = {
    'lib/check.cjs': "console.log('starting');\nconsole.log(`2 + 3 = ${require('./src/add.cjs')(2, 3)}`);\n",
    'lib/Makefile': "test:\n\t@node check.cjs | grep '= 5$$'\n",
};

function put(file, text) {
    fs.mkdirSync(path.dirname(file), {recursive: true});
    fs.writeFileSync(file, text);
}

class Scratch {
    constructor(safesh, modules) {
        this.safesh = safesh;
        this.modules = modules;
        this.transcript = [];
        this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safesh-clients-')));
        this.home = path.join(this.root, 'home');
        this.project = path.join(this.root, 'project');
        this.tmp = path.join(this.root, 'tmp');
        fs.mkdirSync(this.tmp);
        const folders = [path.dirname(safesh), path.dirname(process.execPath), '/usr/bin', '/bin', `${modules}/.bin`];
        this.env = {HOME: this.home, PATH: folders.join(':')};

        this.putInHome('.gitconfig', '[user]\nname = test\nemail = test@example.org\n');
        Object.entries(PROJECT).forEach(([name, text]) => put(path.join(this.project, name), text));
        this.run('git', 'init', '--initial-branch=work');
        this.run('git', 'add', '.');
        this.run('git', 'commit', '--message=Start');
    }

    putInHome(name, text) {
        put(path.join(this.home, name), text);
    }

    jsonInHome(name) {
        return JSON.parse(fs.readFileSync(path.join(this.home, name), 'utf8'));
    }

    put(name, text) {
        put(path.resolve(this.project, name), text);
    }

    read(name) {
        return fs.readFileSync(path.resolve(this.project, name), 'utf8');
    }

    // Every name in the project but git's own, with its mode and contents.
    snapshot() {
        return this.run('sh', '-c',
            "find . -name .git -prune -o -name .crush -prune -o -printf '%p %m %l\\n' -type f -exec cksum {} ';' | sort");
    }

    has(name) {
        return fs.existsSync(path.join(this.project, name));
    }

    removeIfThere(name) {
        const there = this.has(name);
        fs.rmSync(path.join(this.project, name), {force: true});
        return there;
    }

    // Runs a program as the user would, in the project, and gives its output.
    run(program, ...args) {
        return execFileSync(program, args, {cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe'});
    }

    // Like `run`, but leaves this process free to play the model.
    async runClient([program, ...args], env) {
        const running = promisify(execFile)(program, args, {
            cwd: this.project, env: {...this.env, ...env}, timeout: CLIENT_TIMEOUT_MS, killSignal: 'SIGKILL',
        });
        running.child.stdin.end();
        const {stdout, stderr} = await running;
        this.transcript.push(stdout, stderr);
    }

    remove() {
        fs.rmSync(this.root, {recursive: true, force: true, maxRetries: 3});
    }
}

module.exports = {Scratch};
