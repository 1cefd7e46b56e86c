# Usage: awk -f tools/check-includes.awk tools/layers.txt FILE...
# Fails unless every quoted include is written from the root and names the file's own layer or a lower one,
# every header's include guard spells its path, so that no two are alike, no two headers define one tag, and no folder
# has over 50 files.

function complain(message) {
    print FILENAME ":" FNR ": " message > "/dev/stderr"
    failed = 1
}

# The module itself if it is listed, or else the nearest listed folder.
function layer_of(path) {
    sub(/\.[ch]$/, "", path)
    while (!(path in height))
        if (!sub(/\/[^\/]*$/, "", path))
            return ""
    return path
}

NR == FNR {
    if (/^[a-z]/) {
        height[$1] = FNR
        core[$1] = $2 == "core"
    }
    next
}

FNR == 1 {
    folder = FILENAME
    sub(/\/[^\/]*$/, "", folder)
    if (++files[folder] == 51)
        complain(folder " has over 50 files")
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, parts, "\"")
    header = parts[2]
    if (!layer_of(header) || index(header, ".."))
        complain("write \"" header "\" from the root, in a layer of tools/layers.txt")
    else if (height[layer_of(header)] > height[layer_of(FILENAME)])
        complain(layer_of(FILENAME) " may not include \"" header "\", which is in a higher layer")
    else if (core[layer_of(FILENAME)] && header ~ /^(rules|validators|gate)\// && header != "gate/plan.h")
        complain(layer_of(FILENAME) " is in the core, which takes only gate/plan.h from the judging layers")
}

/^#(ifndef|define) SAFESH_[A-Z0-9_]+_H$/ {
    guard = "SAFESH_" toupper(FILENAME)
    gsub(/[^A-Z0-9]/, "_", guard)
    if ($0 !~ " " guard "$")
        complain("name the include guard " guard)
}

FILENAME ~ /\.h$/ && /^ *(struct|enum|union) [a-z_]+ \{/ {
    if ($2 in defined_in)
        complain($2 " is also defined in " defined_in[$2])
    defined_in[$2] = FILENAME
}

END { exit failed }
