# shellcheck shell=bash
# bash completion for safesh. It does not need the bash-completion package.

_safesh_options() {
    local request='-c --steps --cwd --head --tail --timeout --background'
    case $1 in
    '') echo "$request" ;;
    check) echo "$request --batch" ;;
    log) printf '%s\n' -n ;;
    show) echo '--diff --all --tail' ;;
    continue) echo '--timeout' ;;
    wait) echo '--port --match --timeout --tail' ;;
    undo) echo '--since --dry-run --force --all' ;;
    jobs | pending) echo '--all' ;;
    config) echo '--defaults' ;;
    doctor) echo '--reviewer' ;;
    gc) echo '--older-than' ;;
    approve) echo '--always --everywhere --run' ;;
    diff) echo '--since --stat' ;;
    request) echo '--host --port --login --why' ;;
    init) echo '--dry-run --remove' ;;
    report) echo '--html --since --all' ;;
    esac
    echo '--workspace --profile --config --read --write --json --help --version'
}

_safesh_takes_value() {
    case $1 in
    -c | -lc | -n | --cwd | --head | --tail | --timeout | --since | --older-than | --html) ;;
    --steps | --match | --port | --host | --login | --why) ;;
    --workspace | --profile | --config | --read | --write) ;;
    *) return 1 ;;
    esac
}

# The arguments are compgen's.
_safesh_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_safesh_offer_paths() {
    compopt -o filenames 2>/dev/null
    _safesh_offer "$1"
}

_safesh() {
    local current=${COMP_WORDS[COMP_CWORD]} option='' word operands=()
    # bash splits --profile=strict into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $option ]]; then
            [[ $word == = ]] || option=
        elif _safesh_takes_value "$word"; then
            option=$word
        elif [[ $word != -* ]]; then
            operands+=("$word")
        fi
    done
    [[ $option && $current == = ]] && current=

    COMPREPLY=()
    case $option in
    --profile) _safesh_offer -W 'standard strict container' ;;
    --workspace | --cwd) _safesh_offer_paths -d ;;
    --config | --read | --write | --html | --steps) _safesh_offer_paths -f ;;
    '') _safesh_word "${operands[@]}" ;;
    esac
}

# The arguments are the subcommand and its operands so far.
_safesh_word() {
    if [[ $current == -* ]]; then
        _safesh_offer -W "$(_safesh_options "${1-}")"
        return
    fi
    case $#:${1-} in
    0:) _safesh_offer -W 'check log show undo continue jobs wait stop gc diff workspaces note request pending approve reject vet rules config mcp init hook report doctor' ;;
    1:init | 1:hook | 1:mcp) _safesh_offer -W 'claude codex gemini opencode cursor copilot qwen cline crush kilo pi' ;;
    1:rules) _safesh_offer -W 'list test explain' ;;
    1:vet)
        compopt -o nospace 2>/dev/null
        _safesh_offer -S : -W 'npm pypi cargo go rubygems maven'
        ;;
    1:show) ;;
    *:show | *:undo | *:log | *:diff) _safesh_offer_paths -f ;;
    esac
}

complete -F _safesh safesh
