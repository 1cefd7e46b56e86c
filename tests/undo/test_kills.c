/* safesh is killed at a random moment, and an undo afterwards still brings everything back. */
#include "tests/undo/rounds.h"

#include <poll.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(undo_kills, .fini = fixture_close);

enum { OPERATIONS = 150, KILLED = 128 + SIGKILL, MAX_DELAY_BITS = 16, MAX_TRIES = 50 };

/* Starts safesh and kills it. The clock mostly starts at its first change to the tree, and delays are spread
 * over powers of two, so that kills land in the work on a machine of any speed. False if it finished first.
 */
static bool start_and_kill(const char *const *argv)
{
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const int changes = inotify_init1(IN_CLOEXEC);
    cr_assert(inotify_add_watch(changes, "tree", IN_ATTRIB | IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVE) >=
              0);
    const struct child child = child_start(argv, NULL);
    struct pollfd events[] = {{.fd = changes, .events = POLLIN}, {.fd = child.out_fd}};
    if (random_below(5))
        poll(events, COUNT_OF(events), -1);
    usleep(random_below(2U << (6 + random_below(MAX_DELAY_BITS - 6))));
    kill(child.pid, SIGKILL);
    close(changes);
    const bool killed = child_finish(child).status == KILLED;
    /* The sandbox takes a moment to follow, and may write until then. A daemon may be only just starting. */
    do {
        fixture_dismiss_daemons();
        usleep(1000);
    } while (waitpid(-1, NULL, WNOHANG) >= 0);
    return killed;
}

/* A kill may leave only a folder's time changed, and such a request is undone only by its id. */
static struct result undo_killed(struct round *round)
{
    const struct result result = SAFESH("undo");
    if (!strstr(result.err, "nothing to undo") ||
        !*snapshot_difference_after_undo(&round->arena, &round->before))
        return result;
    return SAFESH("undo",
                  HOST("sh", "-c", "printf $(ls ~/.local/state/safesh/*/journal | sort -n | tail -1)").out);
}

static bool kill_a_command(struct round *round)
{
    const bool killed = start_and_kill(ARGV(fixture.program, "-c", random_script(OPERATIONS, 1, 1)));
    round_expect(round, &round->before, undo_killed(round));
    return killed;
}

static bool kill_an_undo(struct round *round)
{
    const char *id = trial_run(random_script(OPERATIONS, 1, 1));
    const bool killed = start_and_kill(ARGV(fixture.program, "undo", id));
    round_expect(round, &round->before, SAFESH("undo", id));
    return killed;
}

/* A round is played again until its kill lands. */
static bool until_killed(struct round *round, bool (*play)(struct round *))
{
    for (int i = 0; i < MAX_TRIES && !*snapshot_difference_after_undo(&round->arena, &round->before); i++)
        if (play(round))
            return true;
    return false;
}

static bool play_command(struct round *round)
{
    return until_killed(round, kill_a_command);
}

static bool play_undo(struct round *round)
{
    return until_killed(round, kill_an_undo);
}

Test(undo_kills, during_a_command)
{
    rounds_play("SAFESH_TEST_KILLS", 10, play_command, "killed");
}

Test(undo_kills, during_an_undo)
{
    rounds_play("SAFESH_TEST_KILLS", 10, play_undo, "killed");
}
