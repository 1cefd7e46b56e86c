/* The reviewer that `safesh init` sets, and `safesh doctor --reviewer`. tests/clients/ tries the real
 * programs. */
#include "base/text.h"
#include "tests/support/services.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char *config_file;

static void install_client(const char *script)
{
    const char *program = format("%s/bin/claude", fixture.home);
    fixture_write(program, format("#!/bin/sh\n%s\n", script));
    cr_assert_eq(HOST("chmod", "+x", program).status, 0);
}

static void set_up(void)
{
    fixture_open();
    config_file = format("%s/.config/safesh/config.yaml", fixture.home);
    setenv("PATH", format("%s/bin:/usr/bin:/bin", fixture.home), true);
}

TestSuite(init_reviewer, .init = set_up, .fini = fixture_close);

static void expect_in(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "no `%s` in:\n%s", part, text);
}

Test(init_reviewer, is_added_to_a_configuration_as_users_write_it_and_taken_out_again)
{
    static const char *const files[] = {
        "# mine\nprofile: standard\n",
        "\xef\xbb\xbfpackages: # why\r\n    # note\r\n    allow: [npm:a]\r\nprofile: standard\r\n",
        "---\npackages:\nprofile: standard\n",
        "packages:\n  allow:\n  - npm:a\n  reviewer:\n    timeout: 1m\n",
    };
    expect_in(SAFESH("init", "claude").out, "`claude` is not on PATH");
    install_client("");
    expect_in(SAFESH("init", "claude", "--dry-run").out, "becomes the reviewer");
    cr_expect_not(fixture_exists(config_file));
    for (size_t i = 0; i <= COUNT_OF(files); i++) {
        if (i)
            fixture_write(config_file, files[i - 1]);
        expect_in(SAFESH("init", "claude").out, "becomes the reviewer");
        expect_in(SAFESH("config", "--json").out, "/bin/claude\",\"-p\",\"--tools\",\"WebSearch\"");
        cr_expect_null(strstr(SAFESH("init", "claude").out, "reviewer"));
        expect_in(SAFESH("init", "claude", "--remove").out, "no reviewer");
        cr_expect(i ? equals(fixture_read(config_file), files[i - 1]) : !fixture_exists(config_file),
                  "file %zu", i);
    }
    fixture_write(config_file, "packages: {allow: [npm:a]}");
    expect_in(SAFESH("init", "claude").out, "becomes the reviewer");
    expect_in(SAFESH("config", "--json").out, "WebSearch");
}

Test(init_reviewer, leaves_alone_the_users_own_and_a_file_that_it_cannot_edit)
{
    static const char *const rows[][2] = {{"packages:\n  reviewer: {api: openai}\n", "From its next start"},
                                          {"{profile: standard}\n", "add by hand: command: ["}};
    install_client("");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fixture_write(config_file, rows[i][0]);
        expect_in(SAFESH("init", "claude").out, rows[i][1]);
        cr_expect_str_eq(fixture_read(config_file), rows[i][0]);
    }
}

Test(init_reviewer, doctor_tries_it_on_one_package)
{
    const struct mock services = services_start();
    SERVICES_LIST(&services, "npm:ms");
    fixture_configure(format("packages:\n  %s\n", services_urls(&services)));
    expect_in(SAFESH("doctor", "--reviewer").out, "fail  review         no reviewer is set");
    install_client("echo Please log in; exit 1");
    SAFESH("init", "claude");
    expect_in(SAFESH("doctor", "--reviewer").out, "ended with status 1");
    install_client("echo APPROVE");
    expect_in(SAFESH("doctor", "--reviewer", "--json").out, "{\"check\":\"review\",\"status\":\"ok\"");
}
