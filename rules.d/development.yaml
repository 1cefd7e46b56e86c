# The smaller tools of Debian's usual development packages, by what they need.

# These only print. A path among their arguments is checked as read.
programs: [clangd, "clangd-[0-9]*", "clang-query*", "clang-scan-deps*", "llvm-addr2line*", "llvm-cxxfilt*",
           "llvm-readobj*", "llvm-strings*", "llvm-bcanalyzer*", "llvm-diff*", "gcov-dump*", "obj2yaml*", "FileCheck*",
           readtags, heaptrack_print, cg_diff, pg_config, pg_controldata, pg_waldump, pg_lsclusters, curl-config,
           xml2-config, xslt-config, libpng-config, pcre2-config, "python3*-config", cob-config, dpkg-architecture,
           dpkg-buildflags, dpkg-parsechangelog, dpkg-checkbuilddeps, perldoc, podchecker, corelist, json_pp, groff,
           nroff, tbl, gettext, ngettext, getopt, infocmp, zdump, look, zipgrep, zipdetails, zstdgrep, xzdiff, xzcmp,
           bzdiff, bzcmp, fc-list, fc-match, fc-query, getfacl, getfattr, lsattr, namei, findmnt, mountpoint]
decision: allow
examples:
  allow: [clangd --check=src/a.c, llvm-readobj-14 --sections build/a.o, pg_config --includedir, python3-config --cflags, perldoc -f open]
  deny: [llvm-strings ~/photos/keep.jpg]
---
# They act on the workspace's own processes and IPC objects.
programs: [ipcs, ipcmk, ipcrm, lsipc, lslocks, pmap, pidwait, renice, jcmd, jinfo, jmap]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [ipcs -m, pidwait -f server, jcmd -l]
---
# Generators and converters. Their other outputs cannot all be told from their arguments.
programs: [opt, "opt-[0-9]*", llc, "llc-[0-9]*", lli, "lli-[0-9]*", "llvm-as*", "llvm-dis*", "llvm-link*", "llvm-mc*",
           "llvm-extract*", "yaml2obj*", "wasm-ld*", "ld.lld-[0-9]*", "dsymutil*", "clang-check*",
           "clang-apply-replacements*", "clang-format-diff*", "gfortran-[0-9]*", "gcc-ar*", nvcc, emcc, "em++",
           wasm-opt, wat2wasm, wasm2wat, gperf, ragel, re2c, swig, rpcgen, flatc, capnp, thrift, etags, xgettext,
           msgfmt, msgmerge, msginit, msgcat, msgattrib, msgunfmt, msguniq, pod2man, pod2html, pod2text, help2man,
           asciidoc, asciidoctor, makeinfo, scdoc, pygmentize, stubgen, stubtest, mypyc, cppcheck-htmlreport,
           glib-compile-schemas, glib-compile-resources, jdb, jlink, jmod, jarsigner, keytool, cobcrun, gnat, gprbuild,
           rexx, dpkg-deb, dpkg-source, dpkg-buildpackage, lintian, fallocate, sdiff, pzstd, astyle, uncrustify, indent,
           cmake-format, cpplint, taplo, stylua, luacheck]
decision: allow
grants: [workspace]
options:
  write: [-o --output --output-file]
examples:
  allow: [opt -O2 -S a.ll -o /tmp/a.ll, msgfmt -o build/de.mo de.po, nvcc -o /tmp/a a.cu, dpkg-buildpackage -us -uc, keytool -list]
  deny: [msgfmt -o ~/photos/keep.jpg de.po, llvm-dis-14 ~/photos/keep.jpg]
---
# Clients of a database, which reach only the workspace's loopback and the ports that the user grants.
programs: [pgbench, createuser, dropuser, vacuumdb, reindexdb, clusterdb, redis-benchmark]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [pgbench -i -h localhost test, createuser -s app, redis-benchmark -n 100]
---
programs: ["scan-build*", intercept-build]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-o]
  text: [-enable-checker, -disable-checker, --use-cc, --use-c++, --use-analyzer, --exclude]
operands: [command]
examples:
  allow: [scan-build -o /tmp/reports make]
  deny: [scan-build rm -rf .]
---
programs: [fakeroot]
decision: allow
grants: [workspace]
options:
  write: [-s]
  read: [-i, -l --lib]
  text: [-f --faked, -b --fd-base]
  flag: [-v --version, -h --help]
operands: [command]
cases:
  - {count: 0, without: [-v, -h], decision: deny, code: syntax.shell, reason: with no command it starts a shell; name the command}
examples:
  allow: [fakeroot make install DESTDIR=/tmp/root]
  deny: [fakeroot rm -rf ., fakeroot]
---
programs: [faketime]
decision: allow
grants: [workspace]
syntax: [ordered]
operands: [text, command]
examples:
  allow: [faketime 2030-01-01 make test]
  deny: [faketime -f +1d rm -rf .]
