# Usage: awk -v layers='LOWEST ... HIGHEST' -f tools/check-includes.awk FILE...
# Fails unless every quoted include is written from the root and names the file's own layer or a lower one,
# and every header's include guard spells its path, so that no two are alike.

function complain(message) {
    print FILENAME ":" FNR ": " message > "/dev/stderr"
    failed = 1
}

function layer_of(path) {
    return substr(path, 1, index(path, "/") - 1)
}

BEGIN {
    FS = "\""
    for (i = split(layers, names, " "); i > 0; i--)
        height[names[i]] = i
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
    if (!(layer_of($2) in height) || index($2, ".."))
        complain("write \"" $2 "\" as LAYER/NAME.h, with a layer from: " layers)
    else if (height[layer_of($2)] > height[layer_of(FILENAME)])
        complain(layer_of(FILENAME) "/ may not include \"" $2 "\", which is in a higher layer")
}

/^#(ifndef|define) SAFESH_[A-Z0-9_]+_H$/ {
    guard = "SAFESH_" toupper(FILENAME)
    gsub(/[^A-Z0-9]/, "_", guard)
    if ($0 !~ " " guard "$")
        complain("name the include guard " guard)
}

END { exit failed }
