/* tests/undo/programs/faults.h: what a test shares with safesh-faulty, in a file that both map. */
#ifndef SAFESH_TESTS_UNDO_PROGRAMS_FAULTS_H
#define SAFESH_TESTS_UNDO_PROGRAMS_FAULTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Names the file. */
#define FAULTS_VARIABLE "SAFESH_TEST_FAULTS_FILE"

enum { FAULTS_MAX_CALLS = 20000 };
enum shortage { SHORTAGE_MEMORY, SHORTAGE_DISK };

/* How many calls come before a given one changes from run to run. How many from the same place does not. */
struct fault {
    enum shortage shortage;
    uint64_t place;   /* In the code. 0 is nowhere. */
    unsigned earlier; /* Calls from there that succeed first. */
    bool lasts;       /* All later calls fail too. */
};

struct faults {
    struct fault fault;
    atomic_uint calls, calls_from_place;
    uint64_t places[FAULTS_MAX_CALLS]; /* Of each call that could meet this shortage. */
};

/* In safesh-faulty, lets every later call of this process succeed. Other programs lack it. */
__attribute__((weak)) void faults_end(void);

#endif
