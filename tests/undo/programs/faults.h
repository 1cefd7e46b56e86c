/* tests/undo/programs/faults.h: what a test shares with safesh-faulty, in a file that both map. */
#ifndef SAFESH_FAULTS_H
#define SAFESH_FAULTS_H

#include <stdatomic.h>
#include <stdint.h>

/* Names the file. */
#define FAULTS_VARIABLE "SAFESH_TEST_FAULTS_FILE"

enum { FAULTS_MAX_CALLS = 20000 };
enum shortage { SHORTAGE_MEMORY, SHORTAGE_DISK };

struct faults {
    /* Of the calls that need this, counted from 0, those from `first` to `last` fail. */
    enum shortage shortage;
    unsigned first, last;

    atomic_uint calls;
    uintptr_t callers[FAULTS_MAX_CALLS]; /* Where each call came from. */
};

#endif
