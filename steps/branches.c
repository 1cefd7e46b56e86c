#include "steps/branches.h"

#include "base/path.h"
#include "base/text.h"

const struct binding *binding_find(const struct binding *state, const char *name)
{
    while (state && !equals(state->name, name))
        state = state->older;
    return state;
}

const char *binding_value(const struct binding *state, const char *name)
{
    const struct binding *binding = binding_find(state, name);
    return binding ? binding->value : NULL;
}

static bool same_text(const char *left, const char *right)
{
    return left == right || (left && right && equals(left, right));
}

const struct binding *courses_bind(struct courses *courses, struct binding binding)
{
    VEC_EACH (known, &courses->bindings)
        if ((*known)->older == binding.older && (*known)->exported == binding.exported &&
            equals((*known)->name, binding.name) && same_text((*known)->value, binding.value))
            return *known;
    struct binding *made = ARENA_NEW(courses->arena, struct binding);
    *made = binding;
    VEC_PUSH(courses->arena, &courses->bindings, made);
    return made;
}

void courses_set(struct courses *courses, const char *name, const char *value)
{
    COURSES_EACH_LIVE (course, courses)
        course->state = courses_bind(courses, (struct binding){name, value, .older = course->state});
}

void courses_set_status(struct courses *courses, bool ok)
{
    COURSES_EACH_LIVE (course, courses)
        course->ok = ok;
}

bool courses_any_live(const struct courses *courses)
{
    COURSES_EACH_LIVE (course, courses)
        return true;
    return false;
}

void courses_pause(struct courses *courses, bool ok, unsigned construct)
{
    COURSES_EACH_LIVE (course, courses)
        course->paused_by = course->ok == ok ? construct : 0;
}

void courses_resume(struct courses *courses, unsigned construct)
{
    VEC_EACH (course, courses)
        if (course->paused_by == construct)
            course->paused_by = 0;
}

static bool picks(enum when when, const struct course *course)
{
    if (when == WHEN_PIPED)
        return course->step_ran;
    return when == WHEN_ALWAYS || course->step_ok == (when == WHEN_SUCCESS);
}

static bool fits(const struct courses *courses, const char *cwd, enum when when)
{
    VEC_EACH (course, courses) {
        const bool futile = course->missing && path_within(cwd, course->missing);
        if (futile ? !course->paused_by : picks(when, course) != !course->paused_by)
            return false;
    }
    return true;
}

static void add_once(struct courses *courses, struct course course)
{
    VEC_EACH (known, courses)
        if (known->state == course.state && known->missing == course.missing &&
            known->paused_by == course.paused_by && known->ok == course.ok &&
            known->step_ok == course.step_ok && known->step_ran == course.step_ran)
            return;
    VEC_PUSH(courses->arena, courses, course);
}

static void pass_step(struct courses *courses, enum when when, bool can_fail)
{
    const struct courses before = *courses;
    *courses = (struct courses){.arena = before.arena, .bindings = before.bindings};
    VEC_EACH (old, &before) {
        struct course course = *old;
        course.step_ran = picks(when, old);
        course.step_ok = course.step_ok && !course.step_ran;
        if (!course.paused_by) {
            course.ok = false;
            if (can_fail)
                add_once(courses, course);
            course.ok = course.step_ok = true;
        }
        add_once(courses, course);
    }
}

bool courses_step(struct courses *courses, const char *cwd, bool can_fail, enum when *when)
{
    const enum when candidates[] = {*when, WHEN_ALWAYS, WHEN_SUCCESS, WHEN_FAILURE, WHEN_PIPED};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (fits(courses, cwd, candidates[i])) {
            *when = candidates[i];
            pass_step(courses, *when, can_fail);
            return true;
        }
    }
    return false;
}
