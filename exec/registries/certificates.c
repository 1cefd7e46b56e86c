/* The part of mirrors.h that carries certificates over. */
#include "exec/registries/mirrors.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define CERTIFICATES_FOLDER "/safesh/certificates"

/* Only the certificates of a PEM file, which may hold a private key as well. */
static const char *certificates_in(struct arena *arena, const char *pem)
{
    struct text out = {.arena = arena};
    const struct strings lines = strings_split(arena, pem, "\r\n");
    bool inside = false;
    VEC_EACH (line, &lines) {
        if (starts_with(*line, "-----BEGIN "))
            inside = strstr(*line, "CERTIFICATE-----") != NULL;
        if (inside)
            text_printf(&out, "%s\n", *line);
        inside = inside && !starts_with(*line, "-----END ");
    }
    return text_string(&out);
}

static bool copy_file(const struct net_setup *net_setup, const char *path, const char *copy)
{
    VEC_EACH (file, &net_setup->policy->files)
        if (equals(file->path, copy))
            return true;
    const char *pem = mirrors_read(net_setup->arena, net_setup->execution->view, path);
    if (pem)
        mirrors_supply(net_setup, copy, certificates_in(net_setup->arena, pem));
    return pem != NULL;
}

/* OpenSSL looks in a folder only for names like 5ed36f99.0. */
static bool copy_folder(const struct net_setup *net_setup, const char *path, const char *copy)
{
    DIR *folder = folder_open(path);
    if (!folder)
        return false;
    bool any = false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch("????????.[0-9]*", entry->d_name, 0) == 0)
            any |= copy_file(net_setup, path_join(net_setup->arena, path, entry->d_name),
                             path_join(net_setup->arena, copy, entry->d_name));
    closedir(folder);
    return any;
}

/* Where the sandbox has the file or folder at `path`, or NULL. */
static const char *bring(const struct net_setup *net_setup, const char *path)
{
    struct arena *arena = net_setup->arena;
    const struct view *view = net_setup->execution->view;
    char real[PATH_MAX];
    if (!path || !*path)
        return NULL;
    path = path_expand_home(arena, view->home, path);
    if (!file_real_path(path, real))
        return NULL;
    /* What a command can write must not decide who is trusted with the user's git credentials. */
    if (view_writer(view, real) != WRITER_NONE)
        return net_setup->execution->plan->grants & GRANTS_TRUSTED ? NULL : arena_string(arena, real);
    if (view_writer(view, path) != WRITER_NONE)
        return NULL;
    const enum place place = view_region(view, real)->place;
    if (place == PLACE_SYSTEM || place == PLACE_READ_GRANT)
        return arena_string(arena, real);
    const char *copy =
        arena_printf(arena, CERTIFICATES_FOLDER "/%016llx", (unsigned long long)stable_hash(real));
    return copy_file(net_setup, real, copy) || copy_folder(net_setup, real, copy) ? copy : NULL;
}

static void carry(const struct net_setup *net_setup, const char *name, const char *path)
{
    const char *inside = bring(net_setup, path);
    if (inside)
        net_policy_set(net_setup->arena, net_setup->policy, name, inside);
}

static void carry_folders(const struct net_setup *net_setup, const char *name)
{
    const char *list = getenv(name);
    const struct strings folders = strings_split(net_setup->arena, list ? list : "", ":");
    struct strings brought = {0};
    VEC_EACH (folder, &folders) {
        const char *inside = bring(net_setup, *folder);
        if (inside)
            strings_add(net_setup->arena, &brought, inside);
    }
    if (brought.count > 0)
        net_policy_set(net_setup->arena, net_setup->policy, name,
                       strings_join(net_setup->arena, &brought, ":"));
}

void mirrors_add_certificates(const struct net_setup *net_setup)
{
    static const char *const variables[] = {
        "SSL_CERT_FILE",     "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE",   "PIP_CERT",
        "CARGO_HTTP_CAINFO", "GIT_SSL_CAINFO",      "GIT_SSL_CAPATH",     "NPM_CONFIG_CAFILE"};
    /* The last of a name wins, so the files come before the environment. */
    carry(net_setup, "NPM_CONFIG_CAFILE", ini_find(&net_setup->npmrc, "cafile"));
    carry(net_setup, "NPM_CONFIG_CAFILE", getenv("npm_config_cafile"));
    carry(net_setup, "PIP_CERT", ini_find(&net_setup->pip_conf, "global.cert"));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        carry(net_setup, variables[i], getenv(variables[i]));
    carry_folders(net_setup, "SSL_CERT_DIR");
}
