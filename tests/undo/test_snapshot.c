#include "tests/undo/trial.h"

TestSuite(snapshot, .init = fixture_open, .fini = fixture_close);

Test(snapshot, sees_each_difference_alone)
{
    static const char *const changes[] = {
        "printf X | dd of=d/f conv=notrunc; touch -d @1 d/f",
        "touch -d @1.000000001 d/f",
        "touch -d @2 d",
        "chmod 0 d/f",
        "chmod 0 d",
        "ln -sfn g d/l; touch -h -d @1 d/l d",
        "rm d/f; touch -d @1 d",
        "touch -d @1 d/new d",
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        as_user("mkdir -p d; chmod 755 d; rm -rf d/*; echo text >d/f; ln -s f d/l; touch -h -d @1 d/* d");
        const struct snapshot before = trial_snapshot();
        expect_as_before(&before);
        as_user(changes[i]);
        expect_changed_since(&before);
    }
}

Test(snapshot, lets_git_objects_come_but_not_go)
{
    const struct snapshot before = trial_snapshot();
    as_user("echo new | git hash-object -w --stdin");
    expect_as_before(&before);
    as_user("rm -rf .git/objects/$(git rev-parse HEAD | cut -c1-2)");
    expect_changed_since(&before);
}
