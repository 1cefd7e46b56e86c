/* The part of mock.h that publishes packages. */
#include "tests/support/mock.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char *output_of(struct result result)
{
    cr_assert_eq(result.status, 0, "%s", result.err);
    return result.out;
}

/* Serves the folder `top` of `source` as a gzipped tar at `target`, and gives its digest by `hasher`. */
static const char *pack(const struct mock *mock, const char *source, const char *top, const char *target,
                        const char *hasher)
{
    const char *archive = format("%s%s", mock->folder, target);
    fixture_write(archive, "");
    output_of(HOST("tar", "-czf", archive, "-C", source, top));
    const char *line = output_of(HOST(hasher, archive));
    return arena_copy(&fixture.arena, line, strcspn(line, " "));
}

void mock_npm_package(const struct mock *mock, const char *name, const char *version)
{
    const char *source = format("%s/npm/%s", mock->state, name);
    const char *identity = format("\"name\":\"%s\",\"version\":\"%s\"", name, version);
    fixture_write(format("%s/package/package.json", source), format("{%s}", identity));
    fixture_write(format("%s/package/index.js", source),
                  format("module.exports = '%s %s';\n", name, version));
    const char *tarball = format(MOCK_NPM "%s/-/%s.tgz", name, version);
    const char *digest = pack(mock, source, "package", tarball, "sha1sum");
    const struct strings parts = strings_split(&fixture.arena, name, "/");
    mock_json(mock, format(MOCK_NPM "%s", strings_join(&fixture.arena, &parts, "%2f")),
              format("{\"name\":\"%s\",\"dist-tags\":{\"latest\":\"%s\"},\"versions\":{\"%s\":"
                     "{%s,\"dist\":{\"tarball\":\"%s%s\",\"shasum\":\"%s\"}}}}",
                     name, version, version, identity, mock->url, tarball, digest));
}

void mock_pypi_package(const struct mock *mock, const char *name, const char *version)
{
    const char *source = format("%s/pypi/%s", mock->state, name);
    const char *module = format("%s/%s.py", source, name);
    const char *info = format("%s/%s-%s.dist-info", source, name, version);
    fixture_write(module, format("ABOUT = '%s %s'\n", name, version));
    fixture_write(format("%s/METADATA", info),
                  format("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", name, version));
    fixture_write(format("%s/WHEEL", info), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    fixture_write(format("%s/RECORD", info), "");
    const struct strings words = strings_split(&fixture.arena, name, "_");
    const char *page = format("%s" MOCK_PYPI "%s", mock->folder, strings_join(&fixture.arena, &words, "-"));
    const char *wheel = format("%s-%s-py3-none-any.whl", name, version);
    fixture_write(format("%s/index.html", page),
                  format("<!DOCTYPE html><a href=\"%s\">%s</a>\n", wheel, wheel));
    output_of(HOST("python3", "-m", "zipfile", "-c", format("%s/%s", page, wheel), module, info));
}

static const char *cargo_prefix(const char *name)
{
    const size_t length = strlen(name);
    if (length <= 2)
        return format("%zu", length);
    return length == 3 ? format("3/%.1s", name) : format("%.2s/%.2s", name, name + 2);
}

void mock_cargo_package(const struct mock *mock, const char *name, const char *version)
{
    const char *source = format("%s/cargo", mock->state), *top = format("%s-%s", name, version);
    fixture_write(format("%s/%s/Cargo.toml", source, top),
                  format("[package]\nname = \"%s\"\nversion = \"%s\"\nedition = \"2021\"\n", name, version));
    fixture_write(format("%s/%s/src/lib.rs", source, top),
                  format("pub const ABOUT: &str = \"%s %s\";\n", name, version));
    const char *digest =
        pack(mock, source, top, format("/crates/%s/%s/download", name, version), "sha256sum");
    setenv("RUSTC_BOOTSTRAP", "1", true);
    setenv("CARGO_UNSTABLE_SPARSE_REGISTRY", "true", true);
    mock_json(mock, MOCK_CARGO "config.json", format("{\"dl\":\"%s/crates\"}", mock->url));
    mock_json(mock, format(MOCK_CARGO "%s/%s", cargo_prefix(name), name),
              format("{\"name\":\"%s\",\"vers\":\"%s\",\"deps\":[],\"cksum\":\"%s\",\"features\":{},"
                     "\"yanked\":false}\n",
                     name, version, digest));
}
