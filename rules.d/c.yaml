programs: [make, gmake]
decision: allow
grants: [workspace, registry] # Recipes call builds that download.
options:
  chdir: [-C --directory]
  read: [-f --file --makefile]
  any: [-I --include-dir, -o --old-file --assume-old, -W --what-if --new-file --assume-new]
  text: [-E --eval]
  text?: [-j --jobs, -l --load-average, -O --output-sync, --debug]
examples:
  allow:
    - make
    - make -j 4 test CFLAGS='-O0 -g -I../include'
    - make -sj2 -C src -f ../Makefile clean
    - make install PREFIX=/tmp/stage
  deny:
    - make -C ~/photos clean
    - make --file ~/photos/keep.jpg
---
programs: [cc, c++, cpp, c89, c99, gcc, g++, clang, clang++, gfortran, "gcc-[0-9]*", "g++-[0-9]*", "cpp-[0-9]*", "clang-[0-9]*", "clang++-[0-9]*", "*-gcc", "*-g++", "*-gcc-[0-9]*", "*-g++-[0-9]*"]
decision: allow
grants: [workspace] # for a.out and the objects that -c names itself
syntax: [words]
options:
  chdir: [-working-directory]
  write: [-o --output, -MF, -MJ, -aux-info, -dumpbase, -dumpdir, -dependency-file, -dependency-dot, -dsym-dir,
          -serialize-diagnostics, -module-dependency-dir, -foptimization-record-file, -fcrash-diagnostics-dir, -fmodules-cache-path]
  write?: [-ftime-trace]
  # Search paths need not exist, and an included file is looked up in them.
  any: [-I, -L, -B, -T, -isystem, -iquote, -idirafter, -isysroot, --sysroot, -include, -imacros,
        -F, -iframework, -iprefix, -iwithprefix, -iwithprefixbefore, -isystem-after, -cxx-isystem]
  text: [-D, -U, -l, -x, -z, -MT, -MQ, -Xlinker, -Xassembler, -Xpreprocessor, -Xclang, -mllvm, -target, -arch,
         -Xanalyzer, -framework, -rpath, -dumpbase-ext, -imultilib, -imultiarch,
         --param, -ffile-prefix-map, -fdebug-prefix-map, -fmacro-prefix-map]
operands: read
examples:
  allow:
    - cc -std=c11 -O2 -Wall -Isrc -I/opt/missing/include -o build/a src/a.c -lm
    - gcc-12 -c -MMD -MF build/a.d -D 'ROOT="../data"' src/a.c
    - clang++ -x c++ -fsanitize=address -o /tmp/a src/a.c -Wl,-rpath,/usr/local/lib
    - aarch64-linux-gnu-gcc --version
    - clang -ftime-trace src/a.c -rpath ~/lib
    - cc -E -x c - -o /dev/null < src/a.c
  ask: [cpp .env]
  deny:
    - cc -o ~/photos/keep.jpg src/a.c
    - gcc -o/usr/local/bin/a src/a.c
    - cc -c ~/photos/keep.jpg
    - gcc -save-temps -dumpbase /usr/a src/a.c
    - clang -c -ftime-trace=/usr/a.json src/a.c
---
programs: [cmake, cmake3]
decision: allow
grants: [workspace, registry] # for FetchContent
syntax: [words]
options:
  write: [-B, --build, --prefix, --graphviz, --trace-redirect, --profiling-output]
  list: [-S, --install]
  read: [-C, -P, --toolchain]
  text: [-D, -U, -G, -T, -A, -t --target, --config, --component, --preset, --install-prefix, --log-level]
  text?: [-j --parallel]
  flag: [-E]
cases:
  # -E is a toolbox of file commands and wrappers.
  - {with: [-E], first: rm|remove|remove_directory, operands: [text, delete...]}
  - {with: [-E], first: make_directory|touch|touch_nocreate, operands: [text, write...]}
  - {with: [-E], first: copy\w*, operands: [text, read..., write]}
  - {with: [-E], first: rename, operands: [text, move, write]}
  - {with: [-E], first: create_symlink, operands: [text, text, move]}
  - {with: [-E], first: create_hardlink, operands: [text, read, write]}
  - {with: [-E], first: tar, operand: 'c[a-zA-Z]*', operands: [text, text, write, any...]}
  - {with: [-E], first: echo|echo_append, operands: text}
  - {with: [-E], first: env, operands: [text, assignment, command]}
  - {with: [-E], first: chdir, operands: [text, chdir, command]}
  - {with: [-E], first: time, operands: [text, command]}
examples:
  allow:
    - cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_INSTALL_PREFIX=/usr/local
    - cmake --build build --target all -j 4 -- -k
    - cmake --install build --prefix /tmp/stage
    - cmake -E rm -rf build
    - cmake -E env A=1 ls -l
  deny: [cmake -B ~/photos, cmake --install build --prefix /usr/local, cmake -E rm -rf ., cmake -E copy a.txt ~/photos, cmake -E env A=1 rm -rf .,
         cmake -E create_hardlink a.txt /usr/a, cmake -E tar czf /usr/a.tgz src]
---
programs: [ctest]
decision: allow
grants: [workspace]
syntax: [words]
options:
  list: [--test-dir]
  write: [-O --output-log, --output-junit]
  read: [-S --script, -SP --script-new-process, --resource-spec-file, --tests-from-file, --exclude-from-file]
  text: [-R --tests-regex, -E --exclude-regex, -L --label-regex, -LE --label-exclude, -C --build-config, -I --tests-information,
         -D --dashboard, -M --test-model, -T --test-action, --preset, --repeat, --timeout]
  text?: [-j --parallel]
examples:
  allow: [ctest --test-dir build -R /usr --output-on-failure -j4]
  deny: [ctest --output-junit ~/photos/keep.jpg]
---
programs: [ninja, samu]
decision: allow
grants: [workspace, registry]
options:
  chdir: [-C]
  read: [-f]
  text: [-j, -k, -l, -d, -t, -w]
examples:
  allow: [ninja -j4 test, ninja -C src -t clean]
  deny: [ninja -C ~/photos]
---
programs: [meson]
decision: allow
grants: [workspace, registry]
options:
  list: [-C]
  write: [--destdir]
  read: [--cross-file, --native-file]
  text: [-D, --prefix, --libdir, --bindir, --buildtype, --backend, --wrap-mode, --suite, --setup, --wrapper, --test-args,
         -j --jobs, -t --timeout-multiplier]
subcommands:
  setup, configure: {decision: allow, operands: [write, list]}
  devenv: {decision: allow, operands: [command]}
  wrap:
    decision: allow
    cases: [{first: install, decision: ask, code: package.unsupported, reason: it adds a package that has not been reviewed}]
  "*": allow
examples:
  allow: [meson setup build --prefix /usr -Db_sanitize=address, meson compile -C build, meson test -C build --suite unit]
  ask: [meson wrap install zlib]
  deny: [meson setup ~/photos, meson install -C build --destdir ~/photos]
---
programs: [autoreconf, autoconf, autoheader, autoupdate, autoscan, automake, aclocal, libtoolize, autopoint]
decision: allow
grants: [workspace]
options:
  write: [--output]
  any: [-I --include, -B --prepend-include]
  text: [-W --warnings]
examples:
  allow: [autoreconf -fi, aclocal -I m4, automake --add-missing]
  deny: [autoreconf -i ~/photos, autoconf --output ~/photos/keep.jpg]
---
programs: [bison, yacc]
decision: allow
grants: [workspace]
options:
  write: [-o --output, -b --file-prefix, --report-file]
  write?: [-H --header --defines, -g --graph, -x --xml]
  text: [-D --define, -p --name-prefix, -r --report, -L --language]
operands: read
examples:
  allow: [bison -d -o build/parse.c parse.y]
  deny: [bison -o ~/photos/keep.jpg parse.y, bison -b /usr/a parse.y]
---
programs: [flex, lex]
decision: allow
grants: [workspace]
options:
  write: [-o --outfile, --header-file, --backup-file]
  text: [-P --prefix]
  flag: [--backup] # not short for --backup-file
operands: read
examples:
  allow: [flex scan.l]
  deny: [flex -o ~/photos/keep.jpg scan.l, flex --header-file /usr/a.h scan.l, flex -p ~/photos/keep.jpg]
---
programs: [pkg-config, pkgconf, "*-pkg-config", llvm-config, "llvm-config-[0-9]*"]
decision: allow
options:
  text: [--variable, --define-variable, --atleast-version, --exact-version, --max-version]
examples:
  allow: [pkg-config --cflags --libs 'glib-2.0 >= 2.50', pkg-config --define-variable=prefix=/opt/x --variable libdir zlib]
  deny: [pkg-config --libs ~/photos/keep.jpg]
---
programs: [clang-format, "clang-format-[0-9]*"]
decision: allow
syntax: [words]
options:
  text: [-style, -fallback-style, -assume-filename, -lines, -offset, -length, -cursor]
  read: [-files]
  flag: [-i]
operands: read
cases:
  - {with: [-i], operands: write, grants: [workspace]}
examples:
  allow: [clang-format -i src/a.c, clang-format --dry-run --Werror --style=file src/a.c]
  deny: [clang-format -i /usr/include/stdio.h, clang-format ~/photos/keep.jpg]
---
programs: [clang-tidy, "clang-tidy-[0-9]*", run-clang-tidy, "run-clang-tidy-[0-9]*"]
decision: allow
syntax: [words]
options:
  list: [-p]
  read: [-config-file]
  write: [-export-fixes, -store-check-profile]
  text: [-checks, -config, -header-filter, -line-filter, -warnings-as-errors, -extra-arg, -extra-arg-before, -format-style, -j]
  flag: [-fix, -fix-errors, -fix-notes]
cases:
  - {with: [-fix, -fix-errors, -fix-notes], grants: [workspace]}
examples:
  allow: [clang-tidy --quiet src/a.c -- -I. -std=c11, "clang-tidy -p build --checks='-*,bugprone-*' --fix src/a.c"]
  deny: [clang-tidy --export-fixes ~/photos/keep.jpg src/a.c]
---
programs: [cppcheck]
decision: allow
syntax: [words]
options:
  write: [--output-file, --cppcheck-build-dir, --plist-output]
  read: [--project, --file-list, --suppressions-list]
  any: [-I, -i]
  text: [-D, -U, -j, --enable, --suppress, --template, --std]
  flag: [--dump, --addon]
operands: read
cases:
  - {with: [--dump, --addon], grants: [workspace]}
examples:
  allow: [cppcheck --enable=all -I include -j 2 src]
  deny: [cppcheck --output-file=/etc/report src]
---
programs: [gcov, "gcov-[0-9]*", llvm-cov, "llvm-cov-[0-9]*"]
decision: allow
grants: [workspace]
examples:
  allow: [gcov -b -o build src/a.c, llvm-cov report build/a -instr-profile=a.profdata]
  deny: [gcov ~/photos/keep.jpg]
---
programs: [lcov, genhtml, gcovr, llvm-profdata, "llvm-profdata-[0-9]*"]
decision: allow
grants: [workspace]
options:
  write: [-o --output --output-file --output-directory]
  read: [-a --add-tracefile]
  text: [--exclude, --include, --filter, --rc, --ignore-errors, --title, --prefix]
examples:
  allow: [lcov -c -d build -o build/all.info, "lcov --remove all.info '/usr/*' -o own.info", genhtml own.info -o /tmp/html, gcovr -r .]
  deny: [genhtml own.info -o ~/photos]
---
programs: [doxygen]
decision: allow
grants: [workspace] # Its settings name the output folder.
syntax: [words]
cases:
  - {with: [-g, -u, -l], operands: write}
examples:
  allow: [doxygen, doxygen Doxyfile, doxygen -s -g docs/Doxyfile]
  deny: [doxygen -u /etc/hosts]
---
programs: [ccache, sccache]
decision: allow
syntax: [ordered]
options:
  write: [-d --dir, --config-path]
  delete: [--trim-dir]
  text: [-M --max-size, -F --max-files, -o --set-config, -k --get-config, -X --recompress, --evict-older-than,
         --evict-namespace, --trim-max-size, --trim-method]
operands: [assignment, command]
examples:
  allow: [ccache -s, ccache -M 5G, ccache gcc -c src/a.c, ccache --config-path a.txt -s]
  deny: [ccache gcc -o ~/photos/keep.jpg src/a.c, ccache -d ~/photos -C, ccache --trim-dir=. --trim-max-size=0]
---
programs: [bazel, bazelisk]
decision: allow
grants: [workspace, registry]
syntax: [exact]
options:
  write: [--output_base, --output_user_root, --disk_cache, --repository_cache, --profile, --build_event_json_file]
  read: [--bazelrc]
  text: [-c --compilation_mode, -j --jobs, --config, --define, --copt, --test_filter, --test_arg, --test_env, --output, --platforms]
operands: text # Labels start with //, but are not paths.
cases:
  - {first: run, operand: '.*[:.](push|publish|deploy|release|apply)', decision: ask, reason: "the target's name says that it changes a server, which undo cannot take back"}
examples:
  allow: [bazel build //..., "bazel test -c dbg //src:all", "bazel query 'deps(//src:a)'"]
  ask: ["bazel run //image:push"]
  deny: [bazel --output_base ~/photos clean]
---
programs: [bear]
decision: allow
grants: [workspace]
options:
  write: [--output]
  read: [--config]
operands: [command]
examples:
  allow: [bear -- make -j2, bear --append --output build/compile_commands.json -- cc -c src/a.c]
  deny: [bear --output /usr/a.json -- make, bear -- rm -rf .]
---
programs: [scons]
decision: allow
grants: [workspace]
options:
  chdir: [-C --directory]
  read: [-f --file --makefile --sconstruct]
  text: [-j --jobs]
examples:
  allow: [scons -j 4 debug=1, scons -c]
  deny: [scons -C ~/photos -c]
---
programs: [m4]
decision: allow
options:
  write: [-F --freeze-state]
  write?: [--debugfile]
  read: [-R --reload-state]
  any: [-I --include]
  text: [-D --define, -U --undefine, -t --trace, -W --word-regexp, -H --hashsize, -L --nesting-limit, -l --arglength]
  text?: [-d --debug]
operands: read
examples:
  allow: [m4 -D ROOT=/srv -I src a.txt]
  deny: [m4 -F /usr/a.m4f a.txt]
---
programs: [ctags, ctags-universal, cscope]
decision: allow
grants: [workspace] # for the index
options:
  write: [-f, -o]
  text?: [--exclude, "-0", "-1", "-2", "-3", "-4", "-6", "-7", "-8", "-9"]
examples:
  allow: [ctags -R --exclude=.env ., cscope -Rb, cscope -d -L -1main]
  deny: [ctags -f /usr/tags src/a.c, cscope -b -s ~/photos]
---
programs: [cpack]
decision: allow
grants: [workspace]
syntax: [exact]
options:
  write: [-B]
  read: [--config]
  text: [-G, -C, -D, -P, -R, --vendor, --preset]
examples:
  allow: [cpack, cpack -G TGZ -B /tmp/out --config build/CPackConfig.cmake]
  deny: [cpack -B ~/photos]
---
programs: [libtool]
decision: allow
grants: [workspace]
syntax: [ordered, exact]
options:
  text: [--mode, --tag]
operands: [tool]
examples:
  allow: [libtool --version, libtool --mode=execute gdb ./a]
  deny: [libtool --mode=clean rm -rf .]
---
programs: [rr]
decision: deny
reason: rr needs the CPU's counters, which the sandbox does not give; use gdb's `record full` and `reverse-continue`
options:
  text: [-A --microarch, --log, --resource-path]
subcommands:
  help, ls, ps, dump, traceinfo, buildid, sources, filename, gdbinit: {decision: allow}
examples:
  allow: [rr help, rr ps build/trace]
  deny: [rr record ./a.out, rr replay]
