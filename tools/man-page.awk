# Turns docs/configuration.md into the man page safesh.yaml.5, so that the keys are described once.
# A table row becomes a tagged paragraph. Under a heading "Key under `X`", its tag is X.KEY.

function inline(text,    out, mark, end) {
    gsub(/\\\|/, "|", text)
    gsub(/\\/, "\\e", text)
    gsub(/~/, "\\(ti", text)
    while (match(text, /`|\*\*|\[[^]]*\]\([^)]*\)/)) {
        out = out substr(text, 1, RSTART - 1)
        mark = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (mark ~ /^\[/) {
            text = substr(mark, 2, index(mark, "](") - 2) text
            continue
        }
        end = index(text, mark)
        out = out "\\fB" literal(substr(text, 1, end - 1)) "\\fR"
        text = substr(text, end + length(mark))
    }
    return "\\&" out text
}

function literal(text) {
    gsub(/-/, "\\-", text)
    return text
}

function row(    cells, count, i, tag) {
    count = split($0, cells, / *\| */) - 1
    if (!columns++) {
        split($0, heading, / *\| */)
        section = match(heading[2], /under `[a-z_.]+`/) ? substr(heading[2], RSTART + 7, RLENGTH - 8) "." : ""
        return
    }
    tag = cells[2]
    sub(/^`/, "`" section, tag)
    print ".TP\n" substr(inline(tag), 3)
    for (i = 3; i <= count; i++)
        if (cells[i] != "")
            print inline((heading[i] ~ /^(Meaning|Effect)$/ ? "" : heading[i] ": ") cells[i]) "\n.br"
}

BEGIN {
    print ".TH SAFESH.YAML 5 \"\" safesh \"File Formats\"\n.SH NAME\nsafesh.yaml \\- the settings of safesh"
}
/^```/ { print (example = !example) ? ".EX" : ".EE"; next }
example { gsub(/\\/, "\\e"); gsub(/~/, "\\(ti"); print "\\&" literal($0); next }
/^\|-/ { next }
/^\|/ { row(); next }
{ columns = 0 }
/^# / { print ".SH DESCRIPTION"; next }
/^## / { print ".SH " toupper(substr($0, 4)); next }
/^### / { print ".SS " substr($0, 5); next }
/^- / { print ".IP \\(bu 2"; $0 = substr($0, 3) }
/^$/ { print ".PP"; next }
{ sub(/^ +/, ""); print inline($0) }
END { print ".SH SEE ALSO\n.BR safesh (1)" }
