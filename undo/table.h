/* undo/table.h: a compact hash table from a path or an inode to a number. It does not store the paths. */
#ifndef SAFESH_UNDO_TABLE_H
#define SAFESH_UNDO_TABLE_H

#include "undo/state.h"

struct key {
    uint64_t high, low;
};

/* A zeroed table is empty and ready. */
struct table {
    struct slot *slots;
    size_t count, capacity;
};

/* Two independent 64-bit hashes, so that no two paths meet by accident. */
struct key key_of_path(const char *path);
struct key key_of_inode(const struct state *state);
uint64_t key_hash(struct key key);

/* 0 if the key is not there. */
uint64_t table_get(const struct table *table, struct key key);
/* `value` is not 0. */
void table_put(struct table *table, struct key key, uint64_t value);
/* Leaves the table empty and ready again. Suits arena_defer. */
void table_release(void *table);

#endif
