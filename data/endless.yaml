# Programs that never end by themselves, so a file cannot stand in for the pipe that they feed
# (steps/programs.c). A row matches if all that it has holds:
#   programs  the program is one of these
#   except    it is none of these
#   word      an argument is exactly this
#   with      one of these short options is given, or this long one
#   without   none of these is
# `floods`: it writes so fast that `timeout` is no bound.
endless:
  - {programs: !words [tail, journalctl], with: {letters: fF, name: --follow}}
  - {programs: !words [docker, podman, kubectl], word: logs, with: {letters: fF, name: --follow}}
  - {programs: ping, without: {letters: cw, name: --help}}
  - {programs: top, without: {letters: n, name: --help}}
  - {programs: dmesg, with: {letters: wW, name: --follow}}
  - {programs: inotifywait, with: {letters: m, name: --monitor}}
  - {programs: watch}
  - {word: --watch, except: gh} # gh watches until the checks are done.
  - {programs: 'yes', floods: true}
  - {programs: seq, word: inf, floods: true}
  - {programs: shuf, with: {letters: r, name: --repeat}, without: {letters: n, name: --head-count}, floods: true}

# Reading one of these devices floods too, but for dd's `count=` and these rows.
endless-devices: !words [/dev/zero, /dev/random, /dev/urandom, /dev/full]
bounded-readers:
  - {programs: head}
  - {programs: !words [od, xxd, hexdump], with: {letters: Nln, name: --read-bytes}}

# After one of these, any word may be the program.
plain-wrappers: !words [env, nice, nohup, time, command, stdbuf, timeout]
