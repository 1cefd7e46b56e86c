#include "parser/refusals.h"

#define PIPE                                                                                             \
    {                                                                                                    \
        "syntax.pipe", "Pipes are not run. Use head or tail, or pass the output through a file in /tmp." \
    }
#define LIST                                                                                   \
    {                                                                                          \
        "syntax.list", "One command at a time: send them as steps. As an argument, write \\;." \
    }
#define GROUP                                                                                           \
    {                                                                                                   \
        "syntax.group",                                                                                 \
            "Subshells and groups are not run. Send each command on its own, or quote the parenthesis." \
    }
#define HEREDOC                                                                                             \
    {                                                                                                       \
        "syntax.heredoc", "Here-documents are not read. Send the text as stdin, or write <<< $'one\\ntwo'." \
    }

static const struct syntax_cause OPERATORS[TOKEN_KINDS] = {
    [TOKEN_NEWLINE] = {"syntax.newline",
                       "One line per call. For a line break inside an argument, write $'one\\ntwo'."},
    [TOKEN_PIPE] = PIPE,
    [TOKEN_PIPE_BOTH] = PIPE,
    [TOKEN_AND] = {"syntax.and", "One command at a time: send them as steps."},
    [TOKEN_OR] = {"syntax.or",
                  "One command at a time: send them as steps, the next with `when` set to failure."},
    [TOKEN_SEMICOLON] = LIST,
    [TOKEN_CASE_END] = LIST,
    [TOKEN_BACKGROUND] = {"syntax.background",
                          "& does not start a job. Send safesh --background -c 'COMMAND', or quote the &."},
    [TOKEN_OPEN] = GROUP,
    [TOKEN_CLOSE] = GROUP,
    [TOKEN_HEREDOC] = HEREDOC,
    [TOKEN_HEREDOC_TABS] = HEREDOC,
};

static const struct syntax_cause MARKS[] = {
    [MARK_VARIABLE] =
        {"syntax.variable",
         "Variables are not expanded. Write the value (printenv NAME shows it), or single-quote the $."},
    [MARK_SUBSTITUTION] = {"syntax.substitution", "Command substitution is not run. Run that command first "
                                                  "and write its output, or single-quote the text."},
    [MARK_ARITHMETIC] = {"syntax.substitution", "Arithmetic is not expanded. Write the number."},
    [MARK_PROCESS] = {"syntax.substitution",
                      "Process substitution is not run. Pass the data through a file in /tmp."},
    [MARK_TRANSLATION] = {"syntax.quote", "$\"...\" is not translated. Drop the $, or write \\$."},
    [MARK_UNCLOSED] = {"syntax.quote", "The line ends inside a quote or after a backslash. Close it."},
    [MARK_BAD_ESCAPE] = {"syntax.quote",
                         "This $'...' spells a NUL or an invalid character. Let printf write such bytes."},
    [MARK_BRACES] = {"syntax.braces", "Braces are not expanded. Write each word out, or quote them."},
    [MARK_TILDE] = {"syntax.tilde", "Only ~ and ~/ are expanded. Write the path out, or quote the ~."},
    [MARK_COLLATION] = {"syntax.glob", "Inside [...], only characters, ranges and classes like [:digit:] "
                                       "work. Quote the word if it is no glob."},
};

struct syntax_cause cause_of_operator(enum token_kind kind)
{
    static const struct syntax_cause redirection = {
        "syntax.redirection", "The redirections are <, >, >>, 2>, 2>>, &>, &>>, 2>&1, >&2 and <<<."};
    return OPERATORS[kind].code ? OPERATORS[kind] : redirection;
}

struct syntax_cause cause_of_mark(enum mark_kind kind)
{
    return MARKS[kind];
}
