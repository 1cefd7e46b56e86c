#include "exec/host/diagnosis.h"

#include "base/file.h"
#include "base/vec.h"

#include <string.h>

#define IN_A_CONTAINER                                                                                   \
    "The container does not allow a sandbox inside it. Start it with --security-opt seccomp=unconfined " \
    "--security-opt apparmor=unconfined --security-opt systempaths=unconfined (Podman: --security-opt "  \
    "unmask=ALL), or run safesh on the host."

/* The first row that holds gives the remedy. */
static const struct cause {
    const char *said;         /* Part of the failure's message. */
    const char *file, *start; /* A file that exists, and how its text starts. */
    const char *part;         /* Part of that text. */
    const char *remedy;
} causes[] = {
    {.said = "Unknown option", .remedy = "Install bubblewrap 0.6 or later."},
    {.said = "shared libraries",
     .remedy = "safesh starts itself inside the sandbox, so build it against the system's own libraries."},
    {.file = "/proc/sys/kernel/osrelease",
     .part = "-Microsoft",
     .remedy = "WSL1 has no namespaces. In Windows, run `wsl --set-version DISTRIBUTION 2`."},
    {.file = "/proc/sys/user/max_user_namespaces",
     .start = "0",
     .remedy = "User namespaces are off. Run `sudo sysctl -w user.max_user_namespaces=15000`, and keep the "
               "setting in /etc/sysctl.d."},
    {.file = "/proc/sys/kernel/unprivileged_userns_clone",
     .start = "0",
     .remedy = "User namespaces are for root only. Run `sudo sysctl -w kernel.unprivileged_userns_clone=1`, "
               "and keep the setting in /etc/sysctl.d."},
    {.file = "/.dockerenv", .remedy = IN_A_CONTAINER},
    {.file = "/run/.containerenv", .remedy = IN_A_CONTAINER},
    {.said = "mount proc", .remedy = IN_A_CONTAINER},
    {.file = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
     .start = "1",
     .remedy =
         "AppArmor denies user namespaces to programs with no profile. Put `abi <abi/4.0>, profile bwrap "
         "/usr/bin/bwrap flags=(unconfined) { userns, }` in /etc/apparmor.d/bwrap, then run `sudo "
         "apparmor_parser -r /etc/apparmor.d/bwrap`."},
};

static bool holds(struct arena *arena, const struct cause *cause, const char *root, const char *failure)
{
    if (cause->said)
        return strstr(failure, cause->said);
    struct text text = {.arena = arena};
    struct error ignored;
    return file_read(arena_printf(arena, "%s%s", root, cause->file), 4096, &text, &ignored) &&
           (!cause->start || starts_with(text_string(&text), cause->start)) &&
           (!cause->part || strstr(text_string(&text), cause->part));
}

const char *diagnosis_remedy(struct arena *arena, const char *root, const char *failure)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (holds(arena, &causes[i], root, failure))
            return causes[i].remedy;
    return "Make `bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc true` work: it needs user "
           "namespaces, which a security policy may deny.";
}
