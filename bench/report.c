/* Long audit logs and journals for `safesh report` and `diff` to read. */
#include "bench/bench.h"

/* Every command differs. A fifth fail, and a tenth are refused. */
const char make_long_logs[] =
    "for n in 10000 100000; do\n"
    "  mkdir ../$n; \"$0\" --workspace ../$n --cwd ../$n -c true\n"
    "  log=$(grep -rlF \"/$n\\\"\" --include=audit.jsonl \"$HOME\")\n"
    "  awk -v n=$n 'BEGIN { for (i = 1; i <= n; i++) {\n"
    "    start = sprintf(\"{`version`:1,`id`:`%d`,`time`:`2025-01-%02dT%02d:%02d:%02dZ`,\",\n"
    "                    i, 1 + i / 86400, i / 3600 % 24, i / 60 % 60, i % 60)\n"
    "    printf \"%s`event`:`request`,`command`:`make test_%d`,`decision`:`%s`}\\n\",\n"
    "           start, i, i % 10 ? \"allow\" : \"deny\"\n"
    "    if (i % 10) printf \"%s`event`:`end`,`exit`:%d}\\n\", start, i % 5 == 1\n"
    "  } }' | tr '`' '\"' >\"$log\"\n"
    "  \"$0\" --workspace ../$n report | grep -q \"^$n requests\"\n"
    "done\n";

/* Each file is edited twice, and every tenth request is a commit. */
const char make_long_nights[] =
    "for n in 100 1000; do (\n"
    "  git init -q ../$n; cd ../$n\n"
    "  for f in $(seq $((n / 2))); do seq 200 >$f.txt; done; git add -A; git commit -qm Start\n"
    "  for i in $(seq $n); do\n"
    "    if [ $((i % 10)) = 0 ]; then \"$0\" -c \"git commit -qam 'Step $i'\"\n"
    "    else \"$0\" -c \"sed -i '$((i % 200))s/$/x/' $(((i + 1) / 2)).txt\"; fi\n"
    "  done\n"
    "  \"$0\" report | grep -q \"$((n / 10)) commits\"\n"
    "); done\n";
