#compdef safesh

local curcontext=$curcontext state state_descr line
local -A opt_args
local -a subcommands common request own

subcommands=(
    'check:judge only; nothing runs or changes'
    'log:show the newest requests'
    'show:list what a request changed'
    'undo:take a request back'
    'jobs:list background jobs'
    'continue:run the steps that a refusal gave'
    'wait:wait until a job ends, or is ready'
    'stop:end a background job'
    'gc:drop old records and saved build output'
    'diff:show the net change of a period'
    'workspaces:list all workspaces'
    'note:leave the user a message'
    'request:ask the user for a folder, host, port or login'
    'pending:show the requests that wait for approval'
    'approve:let a held request pass'
    'reject:refuse a held request'
    'vet:review a package'
    'rules:show the rules, or try their examples'
    'config:print the settings'
    'mcp:serve an agent over the Model Context Protocol'
    'init:make safesh the shell of an agent client'
    'hook:judge and record the file tools of a client'
    'report:sum up what happened'
    'doctor:try the sandbox'
)
common=(
    '--workspace=[the project]:folder:_files -/'
    '--profile=[how much is allowed]:profile:(standard strict container)'
    '--config=[the settings]:file:_files'
    '*--read=[let commands read a path]:path:_files'
    '*--write=[let commands change a path]:path:_files'
    '--json[answer in JSON]'
    '(- *)--help[show the usage]'
    '(- *)--version[show the version]'
)
request=(
    '-c+[the command, as one argument]:command:_cmdstring'
    '--steps=[a JSON list of requests]:file:_files'
    '--cwd=[run it in this folder]:folder:_files -/'
    '--head=[keep the first lines of its output]:lines'
    '--tail=[keep the last lines of its output]:lines'
    '--timeout=[stop it after this long]:seconds'
    '--background[start it as a job]'
)

_arguments -C $common $request '(-)1: :->subcommand' '(-)*:: :->operands' && return

if [[ $state == subcommand ]]; then
    _describe -t commands subcommand subcommands
    return
fi
[[ $state == operands ]] || return

case $words[1] in
check) own=($request '--batch[judge one JSON request per input line]') ;;
log) own=('-n+[how many requests to show]:count' '*:path:_files') ;;
diff) own=('--since=[from that request on, or for that long]:id or age' '--stat[only count lines]' '*:path:_files') ;;
request)
    own=('--host=[a host]:host' '--port=[a port of this machine]:port' '--login=[the login to a registry]:host'
        '--why=[the reason]:text')
    ;;
show)
    own=('--diff[show how each text file changed]' '--all[leave nothing out]'
        '--tail=[the last lines of the output of a job]:lines' '1:id' '*:path:_files')
    ;;
undo)
    own=('--since=[that request and every later one]:id or age' '--dry-run[only tell what would happen]'
        '--force[take conflicts too]' '--all[leave nothing out]' '*:id or path:_files')
    ;;
continue) own=('--timeout=[stop each step after this long]:seconds' '1:id') ;;
wait)
    own=('--port=[until this port answers]:port' '--match=[until the job prints this]:text'
        '--timeout=[give up after this long]:seconds' '--tail=[the last lines of its output]:lines' '1:id')
    ;;
jobs) own=('--all[leave nothing out]') ;;
pending) own=('--all[show answers too]') ;;
stop) own=('1:id') ;;
reject) own=('*:id') ;;
approve) own=('--always[every time, not once]' '--everywhere[in all workspaces]' '--run[also run it]' '*:id') ;;
doctor) own=('--reviewer[have the reviewer judge one package]') ;;
config) own=('--defaults[the built-in settings alone]') ;;
gc) own=('--older-than=[drop what is older]:age' '*:project that is gone') ;;
vet) own=('1:package:{compadd -S \: npm pypi cargo go rubygems maven}') ;;
rules) own=('1:action:(list test explain)' '*:program:_command_names -e') ;;
init)
    own=('--dry-run[only show the change]' '--remove[take the change back]'
        '1:client:(claude codex gemini opencode cursor copilot qwen cline crush kilo pi)')
    ;;
hook | mcp)
    own=('1:client:(claude codex gemini opencode cursor copilot qwen cline crush kilo pi)')
    ;;
report)
    own=('--html=[write one self-contained page]:file:_files' '--all[leave nothing out]'
        '--since=[from that request on, or for that long]:id or age')
    ;;
esac
_arguments $common $own
