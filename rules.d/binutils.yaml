# Reading, changing, debugging and profiling binaries.
programs: [nm, objdump, readelf, size, strings, ldd, addr2line, c++filt, gprof, callgrind_annotate, cg_annotate, ms_print, "llvm-nm*", "llvm-objdump*", "llvm-readelf*", "llvm-size*", "llvm-symbolizer*", "llvm-dwarfdump*", "*-objdump", "*-readelf", "*-nm", "*-size"]
decision: allow
examples: # Their options differ, but none of them writes, so whatever exists is checked as a read.
  allow: [nm -D /usr/bin/env, objdump -d -j .text a.out, readelf -h a.out, strings -n 8 a.txt, addr2line -e a.out 0x10]
  ask: [strings .env]
  deny: [strings ~/photos/keep.jpg]
---
programs: [strip, "llvm-strip*", "*-strip"]
decision: allow
options:
  write: [-o]
  text: [-R --remove-section, -K --keep-symbol, -N --strip-symbol, -F --target, -I, -O]
operands: write
cases:
  - {with: [-o], operands: read}
examples:
  allow: [strip a.out, strip -o /tmp/env /usr/bin/env]
  deny: [strip /usr/bin/env]
---
programs: [objcopy, "llvm-objcopy*", "*-objcopy"]
decision: allow
options:
  text: [-I --input-target, -O --output-target, -B --binary-architecture, -F --target, -j --only-section,
         -R --remove-section, -K --keep-symbol, -N --strip-symbol, -L --localize-symbol, -G --keep-global-symbol,
         -W --weaken-symbol, --add-section, --dump-section, --update-section, --rename-section, --set-section-flags,
         --redefine-sym, --gap-fill, --pad-to, --add-gnu-debuglink, --keep-section, --globalize-symbol,
         --add-symbol, --prefix-symbols, --prefix-sections, --set-section-alignment, --change-section-lma, --set-start]
  read: [--redefine-syms, --strip-symbols, --keep-symbols, --localize-symbols, --keep-global-symbols, --weaken-symbols]
  flag: [--weaken] # not short for --weaken-symbol
operands: [read..., write]
examples:
  allow: [objcopy -O binary a.out a.bin, objcopy --strip-debug a.out]
  deny: [objcopy /usr/bin/env, objcopy a.out ~/photos/keep.jpg, objcopy --weaken /usr/bin/env,
         objcopy a.out /usr/a --prefix-symbols p]
---
programs: [patchelf]
decision: allow
options:
  write: [--output]
  text: [--set-interpreter, --set-rpath, --add-rpath, --set-soname, --add-needed, --remove-needed]
  text text: [--replace-needed]
  flag: [--print-interpreter --print-rpath --print-soname --print-needed]
operands: write
cases:
  - {with: [--print-rpath, --output], operands: read}
examples:
  allow: [patchelf --set-rpath /opt/lib a.out, patchelf --print-needed /usr/bin/env]
  deny: [patchelf --set-rpath /opt/lib /usr/bin/env]
---
programs: [gdb, gdb-multiarch, rust-gdb]
decision: allow
grants: [workspace]
syntax: [words]
options:
  tool: [-args]
  chdir: [-cd]
  read: [-x -command, -ix, -c -core]
  text: [-ex -eval-command, -iex, -p -pid]
examples:
  allow: [gdb -batch -ex run -ex bt --args ./tool -x /api, gdb -q -batch ./tool core]
  deny: [gdb -batch -ex run --args rm -rf ., gdb -x ~/.gdbinit]
---
programs: [lldb, "lldb-[0-9]*", rust-lldb]
decision: allow
grants: [workspace]
syntax: [words]
options:
  read: [-s --source, -S, -c --core, -f --file]
  text: [-o --one-line, -O, -k, -p --attach-pid]
operands: [any..., tool]
examples:
  allow: [lldb -b -o run -- ./tool a.txt, lldb -b ./tool]
  deny: [lldb -b -o run -- rm -rf .]
---
programs: [valgrind, heaptrack]
decision: allow
grants: [workspace] # Its profilers leave their results in the current folder.
syntax: [exact]
options:
  write: [-o --log-file, --xml-file, --callgrind-out-file, --cachegrind-out-file, --massif-out-file,
          --xtree-memory-file]
operands: [command]
examples:
  allow: [valgrind -q --leak-check=full ./tool a.txt]
  deny: [valgrind rm -rf ., valgrind --log-file=../photos/log ./tool, valgrind --xtree-memory-file=/etc/hosts ./tool]
---
programs: [strace]
decision: allow
options:
  write: [-o --output]
  assignment: [-E --env]
  text: [-e, -p --attach, -s --string-limit, -P --trace-path, -a --columns, -b --detach-on, -I, -O,
         -S --summary-sort-by, -u --user, -U --summary-columns, -X, --trace, --signal, --status, --inject, --fault]
  flag: [--summary] # not short for --summary-columns
operands: [command]
examples:
  allow: [strace -f -e trace=openat -o /tmp/trace ./tool, strace --status failed ls]
  deny: [strace -f rm -rf ., strace -o ~/trace ls]
---
programs: [ltrace]
decision: allow
options:
  write: [-o --output]
  text: [-e, -x, -p, -s, -u, -l --library, -a --align, -A, -D --debug, -F, -n --indent, -w --where]
operands: [command]
examples:
  allow: [ltrace -c ls, ltrace -S ls -l, ltrace -n 2 ls]
  deny: [ltrace -b rm -rf .]
---
programs: [perf]
decision: allow
grants: [workspace]
options:
  write: [-o --output]
  read: [-i --input]
subcommands:
  stat, record, trace:
    decision: allow
    options:
      text: [-e --event, -F --freq, -c --count, -r --repeat, -p --pid, -t --tid, -C --cpu, -x --field-separator,
             -I --interval-print, -M --metrics, -m --mmap-pages, -D --delay, --call-graph, -u --uid, -G --cgroup,
             --filter, --timeout]
      flag: [-i --no-inherit]
    operands: [command]
  report, annotate, script, list, diff, version: allow
  "*": {decision: ask, reason: "only stat, record, trace and the reports are known"}
examples:
  allow: [perf stat -r 3 ./tool, perf record -g -F 99 -- ./tool, perf report --stdio, perf stat -i --timeout 100 ls]
  deny: [perf stat rm -rf ., perf record -o ~/perf.data ./tool]
---
programs: [ar, ranlib, "llvm-ar*", "llvm-ranlib*", "*-ar", "*-ranlib"]
decision: allow
grants: [workspace]
cases:
  - {first: '(?=[a-zA-Z]+$).*[dmqr].*', operands: [text, write, any...]}
examples:
  allow: [ar rcs liba.a a.o, ar t /usr/lib/libm.a, ranlib liba.a]
  deny: [ar r liba.a ~/photos/keep.jpg, ar d /usr/lib/libm.a a.o]
---
programs: [as, ld, ld.bfd, ld.gold, ld.lld, mold, nasm, yasm]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-o --output]
  text: [-l, -e, -m, -z, -f, -rpath, -soname, -dynamic-linker]
examples:
  allow: [as -o a.o a.s, ld -o tool a.o -lc, nasm -f elf64 a.asm]
  deny: [ld -o /usr/bin/tool a.o]
