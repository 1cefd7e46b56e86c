# Reads `gcovr --csv` and prints line coverage by folder. Fails if a figure is under its floor.
# Usage: awk -v layers='NAME...' -v floors='NAME=PERCENT...' -f tools/coverage.awk FILE. The whole is named `all`.
BEGIN {
    FS = ","
    count = split(floors, words, /[ =]+/)
    for (i = 1; i < count; i += 2)
        floor[words[i]] = words[i + 1]
}

NR > 1 {
    sub(/\/.*/, "", $1)
    lines[$1] += $2; covered[$1] += $3
    lines["all"] += $2; covered["all"] += $3
}

END {
    count = split(layers " all", names, " ")
    for (i = 1; i <= count; i++) {
        name = names[i]
        percent = lines[name] ? 100 * covered[name] / lines[name] : 0
        is_low = percent < floor[name] + 0
        printf "%-10s %5.1f%%  %5d of %5d lines%s\n", name, percent, covered[name], lines[name],
            is_low ? "  FAILED: under " floor[name] "%" : ""
        failed += is_low
    }
    exit failed > 0
}
