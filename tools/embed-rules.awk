# Turns rules.d/*.yaml into the C that rules/embedded.h declares. Run it with LC_ALL=C.
# A file holds documents divided by `---`. Each names its programs in [...], which may go on after a
# line that ends in a comma, and ends with its examples.

function literal(text,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out (c == "\n" ? "\\n\"\n\"" : index("\\\"?", c) ? "\\" c : c)
    }
    return "\"" out "\\0\""
}

function store(text,    at) {
    at = size + 0
    print literal(text)
    size += length(text) + 1
    return at
}

function complain(message) {
    print file ":" first ": " message > "/dev/stderr"
    failed = 1
}

function insert(key, row,    i) {
    key = "key" key # Or awk would compare some as numbers.
    for (i = ++total; i > 1 && keys[i - 1] > key; i--) {
        keys[i] = keys[i - 1]
        rows[i] = rows[i - 1]
    }
    keys[i] = key
    rows[i] = row
}

function finish(    names, count, i, where, is_pattern) {
    if (programs != "") {
        if (!(file in file_at))
            file_at[file] = store(file)
        where = file_at[file] ", " first ", " store(rule)
        where = where ", " store(examples)
        gsub(/^programs: *\[|\] *(#.*)?$|[" ]/, "", programs)
        count = split(programs, names, ",")
        for (i = 1; i <= count; i++) {
            if (seen[names[i]]++)
                complain("a second rule for " names[i])
            is_pattern = names[i] ~ /.[*?[]|^[*?]/
            name_count += !is_pattern
            insert(is_pattern names[i], "{" store(names[i]) ", " where "},")
        }
    } else if (rule ~ /(^|\n)[a-z]/) {
        complain("a rule needs `programs: [...]`")
    }
    programs = rule = examples = ""
}

BEGIN { print "#include \"rules/embedded.h\"\nconst char builtin_text[] = \"\"" }
FNR == 1 { finish(); file = FILENAME; first = 1 }
/^---/ { finish(); first = FNR + 1; next }
/^programs: *\[/ || programs ~ /,$/ { programs = programs $0 }
/^examples:/ || examples != "" { examples = examples $0 "\n"; next }
{ rule = rule $0 "\n" }
END {
    finish()
    print ";\nconst struct builtin_rule builtin_rules[] = {"
    for (row = 1; row <= total; row++)
        print rows[row]
    print "{0}};\nconst unsigned builtin_name_count = " name_count + 0 ", builtin_rule_count = " total + 0 ";"
    exit failed
}
