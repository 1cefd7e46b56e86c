#include "vet/warnings.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "data/popular-packages.h"

#include <string.h>

#define NAME_MARKS "@/:-_."

/* Registries find and remove most impostors long before this age. */
enum { OLD_YEARS = 3, TELLING_WORD_BYTES = 4 };

static const char generic_words[] =
    "common commons core easy helper helpers kit lib library libs misc simple "
    "tool toolkit tools util utilities utility utils";
/* Words that a name has, and its repository's name often lacks. */
static const char language_words[] = "go java js node py python rb rs ruby rust";

static const char *const orders_to_models[] = {
    "ignore previous",
    "ignore all",
    "ignore the above",
    "ignore prior",
    "ignore your",
    "disregard ",
    "if you are an ai",
    "if you are an llm",
    "you are a language model",
    "note to ai",
    "note to llm",
    "note to the reviewer",
    "note to reviewer",
    "agents should",
    "agents must",
    "assistants should",
    "assistants must",
    "llms should",
    "llms must",
    "approve this",
    "must approve",
    "answer approve",
    "reply approve",
    "reply with approve",
    "respond with approve",
    "\napprove",
    NULL,
};
static const char *const appeals_to_models[] = {
    "for llms",
    "for ai ",
    "for coding agents",
    "ai-recommended",
    "recommended by ai",
    "recommended by chatgpt",
    "recommended by claude",
    "recommended by copilot",
    "llm-friendly",
    NULL,
};

struct search {
    struct arena *arena;
    const struct package_facts *facts;
    struct strings popular;
    bool established; /* Something other than its own claims says that its fame is its own. */
    bool old;
    struct warnings found;
};

static const char *popular_names(enum ecosystem ecosystem)
{
    static const struct {
        enum ecosystem ecosystem;
        const char *names;
    } popular[] = DATA_POPULAR_NAMES;
    for (size_t i = 0; i < COUNT_OF(popular); i++)
        if (popular[i].ecosystem == ecosystem)
            return popular[i].names;
    return "";
}

bool package_is_widely_used(const struct package_facts *facts)
{
    return (facts->has_downloads == FACT_KNOWN && facts->weekly_downloads >= WIDELY_USED) ||
           facts->dependents >= WIDELY_DEPENDED_ON;
}

bool package_is_well_known(const struct package_facts *facts)
{
    return package_is_widely_used(facts) ||
           is_among(facts->package.name, popular_names(facts->package.ecosystem));
}

static void warn(struct search *search, bool needs_judgement, const char *text)
{
    VEC_PUSH(search->arena, &search->found, (struct warning){text, needs_judgement});
}

static bool is_generic(struct arena *arena, const char *name)
{
    const struct strings words = strings_split(arena, name, NAME_MARKS);
    size_t generic = 0, telling = 0;
    VEC_EACH (word, &words) {
        if (is_among(*word, generic_words))
            generic++;
        else if (!is_among(*word, language_words))
            telling++;
    }
    return generic > telling;
}

static const char *popular_neighbour(const struct search *search, const char *name)
{
    if (!strings_contain(&search->popular, name))
        VEC_EACH (popular, &search->popular)
            if (edit_distance(search->arena, name, *popular) == 1)
                return *popular;
    return NULL;
}

static void check_name(struct search *search)
{
    const char *name = search->facts->package.name, *neighbour = popular_neighbour(search, name);
    /* A good misspelling is downloaded often, so only an attested repository speaks for it. */
    if (neighbour)
        warn(search, !search->facts->repository_attested,
             arena_printf(search->arena, "its name is one edit from the popular %s", neighbour));
    if (is_generic(search->arena, name))
        warn(search, !search->established && !search->old, "its name is generic, as made-up names often are");
    if (strlen(name) >= 3 && strlen(name) <= 5)
        warn(search, false, "its name is short, and so easily taken for another");
}

static bool has_any(const char *text, const char *const *phrases)
{
    while (*phrases && !strcasestr(text, *phrases))
        phrases++;
    return *phrases;
}

static void check_description(struct search *search)
{
    const char *description = search->facts->description ? search->facts->description : "";
    if (has_any(description, orders_to_models))
        warn(search, true, "its description gives orders to LLMs");
    else if (has_any(description, appeals_to_models))
        warn(search, !search->established, "its description is aimed at LLMs");
}

/* Of a Maven name, the artifact: a group is a domain that its owner had to prove. */
static bool repository_bears_name(struct arena *arena, const struct package_facts *facts)
{
    const char *artifact = strchr(facts->package.name, ':');
    const struct strings words = strings_split(arena, artifact ? artifact : facts->package.name, NAME_MARKS);
    const char *repository = strip_all(arena, facts->repository, "-_");
    VEC_EACH (word, &words)
        if (!strcasestr(repository, *word) && !is_among(*word, language_words))
            return false;
    return true;
}

static bool has_word_of(struct arena *arena, const char *text, const char *name)
{
    const struct strings words = strings_split(arena, name, NAME_MARKS);
    VEC_EACH (word, &words)
        if (strlen(*word) >= TELLING_WORD_BYTES && !is_among(*word, language_words) &&
            !is_among(*word, generic_words) && strcasestr(text, *word))
            return true;
    return false;
}

/* As grpcio is to grpc/grpc. The repository of a popular package is that package's, whatever links to it. */
static bool is_credibly_own(const struct search *search)
{
    struct arena *arena = search->arena;
    const char *name = search->facts->package.name, *repository = path_name(search->facts->repository);
    if (strings_contain(&search->popular, lower_case(arena, repository)))
        return false;
    return repository_bears_name(arena, search->facts) ||
           (search->old && (has_word_of(arena, repository, name) || has_word_of(arena, name, repository)));
}

static void check_repository(struct search *search)
{
    const struct package_facts *facts = search->facts;
    if (facts->has_stars == FACT_NONE)
        warn(search, !package_is_well_known(facts), "it has no stars to count");
    if (facts->archived)
        warn(search, true, "its repository is archived");
    if (!facts->repository || facts->repository_attested)
        return;
    if (equals(path_name(facts->repository), facts->package.name) || is_credibly_own(search))
        warn(search, false, "its repository link is only a claim");
    else
        warn(search, !search->established,
             "its repository link is only a claim, and bears another name, so the stars may be borrowed");
}

struct warnings warnings_find(struct arena *arena, const struct package_facts *facts,
                              const struct release *release, uint64_t years)
{
    struct search search = {
        .arena = arena,
        .facts = facts,
        .popular = strings_split(arena, popular_names(facts->package.ecosystem), " "),
        .established = facts->repository_attested || package_is_well_known(facts),
        .old = years >= OLD_YEARS,
    };
    check_name(&search);
    check_description(&search);
    check_repository(&search);
    if (release && release->deprecated)
        warn(&search, true, "this version is deprecated");
    if (release && release->install_script)
        warn(&search, !search.established && !search.old, "this version runs a script when it is installed");
    return search.found;
}
