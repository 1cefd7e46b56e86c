programs: [make, gmake]
decision: allow
grants: [workspace]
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
programs: [cc, c++, cpp, c89, c99, gcc, g++, clang, clang++, "gcc-[0-9]*", "g++-[0-9]*", "cpp-[0-9]*", "clang-[0-9]*", "clang++-[0-9]*", "*-gcc", "*-g++", "*-gcc-[0-9]*", "*-g++-[0-9]*"]
decision: allow
grants: [workspace] # for a.out and the objects that -c names itself
syntax: [words]
options:
  write: [-o --output, -MF, -MJ, -aux-info]
  # Search paths need not exist, and an included file is looked up in them.
  any: [-I, -L, -B, -T, -isystem, -iquote, -idirafter, -isysroot, --sysroot, -include, -imacros]
  text: [-D, -U, -l, -x, -z, -MT, -MQ, -Xlinker, -Xassembler, -Xpreprocessor, -Xclang, -mllvm, -target, -arch,
         --param, -ffile-prefix-map, -fdebug-prefix-map, -fmacro-prefix-map]
operands: read
examples:
  allow:
    - cc -std=c11 -O2 -Wall -Isrc -I/opt/missing/include -o build/a src/a.c -lm
    - gcc-12 -c -MMD -MF build/a.d -D 'ROOT="../data"' src/a.c
    - clang++ -x c++ -fsanitize=address -o /tmp/a src/a.c -Wl,-rpath,/usr/local/lib
    - aarch64-linux-gnu-gcc --version
    - cc -E -x c - -o /dev/null < src/a.c
  ask: [cpp .env]
  deny:
    - cc -o ~/photos/keep.jpg src/a.c
    - gcc -o/usr/local/bin/a src/a.c
    - cc -c ~/photos/keep.jpg
