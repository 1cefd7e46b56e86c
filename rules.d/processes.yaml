# A workspace has a process namespace of its own, so these neither see nor signal the user's processes.
programs: [ps, pgrep, pidof, pstree, pkill, kill, killall, lsof, fuser, free, uptime, vmstat, iostat, mpstat, lscpu, lsblk, lsb_release, jps, jstack, jstat]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [ps aux, pgrep -f /usr/bin/node, kill -9 123, pkill -f server, "lsof -i :3000", free -h]
  deny: [ps aux > ~/photos/keep.jpg]
---
programs: [top, htop, btop]
decision: allow
options:
  flag: [-b --batch, -V --version, -h --help]
  text: [-n, -d, -p, -o, -u, -U]
operands: text
cases:
  - {without: [-b, -V, -h], decision: deny, reason: there is no terminal; use `top -b -n 1` or ps}
examples:
  allow: [top -bn1]
  deny: [top, htop]
---
programs: [tmux, screen, zellij]
decision: deny
reason: its server would end with this call; start a command that must keep running with `safesh --background -c 'COMMAND'`
examples:
  deny: [tmux new -d make, screen -dmS build make]
---
# The kernel's settings and tables are read-only in the sandbox.
programs: [sysctl, arp, route, ifconfig]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [sysctl kernel.pid_max, arp -an, ifconfig lo]
