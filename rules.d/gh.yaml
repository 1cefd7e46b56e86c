# docs/reference/git.md explains this rule. Whatever is not listed as reading asks. The subcommands that run git
# in the current repository have its check too.
programs: [gh]
decision: ask
reason: it may change something on GitHub, which undo cannot take back
grants: [remote]
syntax: [exact]
assignments:
  - (GH_)?PAGER=(cat)?
  - GH_(REPO|FORCE_TTY|PROMPT_DISABLED|NO_UPDATE_NOTIFIER|SPINNER_DISABLED)=.*
  - (LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|CLICOLOR|CLICOLOR_FORCE|CI)=.*
options:
  text: [-R --repo, -q --jq, --json, --template, --title, --body, --notes, --search, --label, --base, --head, --branch, --subject]
  read: [--body-file, --notes-file, --env-file, --attach]
operands: text
cases:
  - {with: [--jq], value: '(?s)(?>"(?:[^"\\]|\\[^(])*+"|.)*?((?<![.\w$])env\b(?!\s*:)|\$ENV\b).*', decision: deny, reason: "env in --jq would show the user's token"}
subcommands:
  pr:
    decision: ask
    operands: text
    options: {text: [-t, -b, -B, -H, -l, -S], read: [-F, -T]}
    subcommands:
      view, list ls, status, diff, checks: {decision: allow, operands: text}
      checkout co:
        decision: allow
        strict: ask
        grants: [workspace, git]
        check: git
        options: {text: [--worktree]}
        operands: text
        cases: [{with: [--worktree], decision: deny, code: rule.git_worktree, reason: "use git worktree add, then gh pr checkout there"}]
      create new:
        decision: allow
        strict: ask
        grants: [workspace, git]
        check: [git, gh-pull-request]
        options: {text: [-H --head, -a --assignee, -r --reviewer, -m --milestone, -p --project, --recover], flag: [-h --help]}
        operands: text
      edit, comment:
        decision: allow
        strict: ask
        check: gh-pull-request
        options:
          text: [--add-label, --remove-label, --add-assignee, --remove-assignee, --add-reviewer, --remove-reviewer,
                 --add-project, --remove-project, -m --milestone]
          flag: [--delete-last, --edit-last, -h --help]
        operands: text
        cases: [{with: [--delete-last, --edit-last], decision: ask, reason: the last comment may be the user's own}]
      merge, close: {decision: ask, grants: [workspace, git], check: git, operands: text}
  co: {decision: deny, reason: it is an alias. Write gh pr checkout}
  issue, discussion:
    decision: ask
    operands: text
    options: {text: [-t, -b, -l, -S], read: [-F]}
    subcommands:
      view, list ls, status: {decision: allow, operands: text}
      develop: {decision: ask, grants: [workspace, git], check: git, operands: text}
  run:
    decision: ask
    operands: text
    subcommands:
      view, list ls, watch: {decision: allow, operands: text}
      download: {decision: allow, strict: ask, grants: [workspace], options: {write: [-D --dir], text: [-n --name, -p --pattern]}, operands: text}
  release:
    decision: ask
    operands: text
    options: {text: [-t, -n], read: [-F]}
    subcommands:
      view, list ls, verify: {decision: allow, operands: text}
      verify-asset: allow
      create new, upload: {decision: ask, operands: [text, read...]}
      download:
        decision: allow
        strict: ask
        grants: [workspace]
        options: {write: [-D --dir, -O --output], text: [-p --pattern, -A --archive]}
        operands: text
  repo, gist:
    decision: ask
    operands: text
    subcommands:
      view, list ls, gitignore, license, read-dir: {decision: allow, operands: text}
      read-file: {decision: allow, options: {write: [-o --output]}, operands: text}
      autolink, deploy-key: {decision: ask, subcommands: {"list ls, view": allow}}
      clone:
        decision: allow
        strict: ask
        grants: [workspace]
        options: {text: [-u --upstream-remote-name]}
        operands: [text, write, text...]
        cases:
          # What follows -- goes to git clone.
          - operand: '\w+::.*|-(?!([qnb]|-(depth|filter|branch|shallow-since|(no-)?single-branch|no-tags|no-checkout|sparse|bare|quiet|recurs(ive|e-submodules))(=.*)?)$).*'
            decision: deny
            code: rule.git_program
            reason: some of git's options run a program with the user's credentials. Use git clone
      set-default:
        decision: allow
        options: {flag: [-v --view]}
        operands: text
        cases: [{without: [-v], grants: [workspace, git], check: git, strict: ask}]
      create new: {decision: ask, grants: [workspace, git], check: git, options: {text: [-d --description], list: [-s --source]}}
      fork: {decision: ask, grants: [workspace, git], check: git, operands: text}
      sync:
        decision: ask
        grants: [workspace, git]
        check: git
        options: {flag: [--force]}
        operands: text
        cases: [{with: [--force], decision: deny, code: rule.push_forced, reason: --force overwrites the branch. Fetch and merge instead}]
  workflow, label, cache, secret, variable, ruleset rs, org, project, ssh-key, gpg-key, codespace cs, agent-task, attestation at:
    decision: ask
    operands: text
    options: {upload: [-F --field]}
    subcommands:
      list ls, view, get, check, item-list, field-list: {decision: allow, operands: text}
      verify: allow
  search, status, help, version, completion, licenses: {decision: allow, operands: text}
  browse:
    decision: allow
    options: {flag: [-n --no-browser]}
    operands: text
    cases: [{without: [-n], decision: deny, reason: there is no browser here. -n prints the address}]
  api:
    decision: allow
    syntax: [exact]
    options:
      text: [-X --method, -f --raw-field, -H --header, -p --preview, -t, --hostname, --cache]
      upload: [-F --field]
      read: [--input]
    operands: text
    cases:
      - {first: '(?!/?graphql$).*', with: [-X], value: '(?i)(?!(GET|HEAD)$).*', decision: ask, reason: only GET is sure to change nothing on GitHub}
      - {first: '(?!/?graphql$).*', with: [-f, -F, --input], without: [-X], decision: ask, reason: "fields make it a POST. To read, add -X GET"}
      - {with: [-H], value: '(?i).*method-override.*', decision: ask, reason: only GET is sure to change nothing on GitHub}
      - {first: '.*graphql.*', with: [-f, -F], value: '(?s)query=.*\bmutation\b.*', decision: ask, reason: a mutation changes something on GitHub}
      - {first: '.*graphql.*', with: [-F], value: 'query=@.*', decision: ask, reason: "the query cannot be seen. Write it out, as -f query='...'"}
      - {first: '.*graphql.*', with: [--input], decision: ask, reason: "the query cannot be seen. Write it out, as -f query='...'"}
      - {first: '(?!https://api\.github\.com/)\w+://.*', decision: ask, reason: "the address is not GitHub's API. Give a path, such as repos/OWNER/NAME"}
  auth:
    decision: deny
    reason: "the login is the user's: gh and git get it by themselves"
    subcommands:
      status:
        decision: allow
        options: {text: [-h --hostname], flag: [-t --show-token]}
        cases: [{with: [-t], decision: deny, reason: "--show-token would show the user's token. Leave it out"}]
  alias, config, extension extensions ext:
    decision: deny
    reason: "aliases, settings and extensions run programs with the user's credentials"
    operands: text
    subcommands:
      list ls, search: {decision: allow, operands: text}
      get: {decision: allow, operands: text, cases: [{operand: .*token.*, decision: deny, reason: "it would show the user's token"}]}
examples:
  allow:
    - gh --version
    - gh pr view 7 --json title,body -q .title
    - gh -R o/r pr list --search 'is:open merge'
    - gh pr checkout 7
    - gh pr --comments=true view merge
    - gh pr view --comments merge
    - gh pr merge --help
    - gh run view 1 --log-failed
    - gh run download 1 -D /tmp/logs
    - gh repo clone o/r /tmp/r -- --depth 1
    - gh search code std::vector
    - gh auth status
    - GH_PAGER=cat gh issue ls
    - gh api /repos/o/r/pulls --paginate --jq '.[] | select(.name == "my env") | .env'
    - gh api -X GET search/issues -f q=mutation
    - gh api graphql -F n=1 -f query='query { viewer { login } }'
  ask:
    - gh pr create -t 'Fix /usr paths' -b text
    - gh pr --body view merge 7
    - gh issue comment 7 -F a.txt
    - gh repo sync o/r
    - gh repo delete o/r --yes
    - gh workflow run ci.yml
    - gh my-alias
    - gh api -XDELETE repos/o/r
    - gh api -iX put repos/o/r/pulls/7/merge
    - gh api -X GET --method=PATCH repos/o/r/git/refs/heads/main
    - gh api repos/o/r/issues -ftitle=a
    - gh api repos/o/r/merges --input a.txt
    - gh api graphql -f query=$'\nmutation { a }'
    - gh api graphql -F query=@a.txt
    - gh api -X GET search/issues -F q=@.env
  deny:
    - gh pr --match-head-commit view merge
    - gh pr -m list edit 7
    - gh release --target --title create list
    - gh auth token
    - gh auth status -at
    - gh auth setup-git
    - gh config get -h github.com oauth_token
    - gh api user --jq env.GH_TOKEN
    - gh alias set v 'pr merge'
    - gh ext install o/r
    - gh config set pager ./x
    - gh repo sync o/r --force
    - gh repo clone o/r -- -c core.sshCommand=./x
    - gh release download -O ~/photos/keep.jpg
    - gh gist create ~/photos/keep.jpg
    - GH_PAGER=./x gh pr view
    - gh pr create -T ~/photos/keep.jpg
