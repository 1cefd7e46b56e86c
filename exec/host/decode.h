/* exec/host/decode.h: has safesh-decode turn TOML and XML into JSON, and caches the answers.
 *
 * This folder has what safesh runs or reads outside any sandbox. safesh-decode (decode_main.cc) is a program
 * of its own, since loading the C++ runtime would slow every start. It reads documents from standard input,
 * opens no file, and prints a line of JSON for each. libexec.h finds it, and safesh-vet, beside safesh.
 *
 * An answer is cached with its whole document, so an unchanged manifest starts no process, and a collision of
 * hashes cannot give another's answer.
 *
 * diagnosis.h is for `doctor`: it reads the kernel's settings to say why the sandbox did not start. */
#ifndef SAFESH_EXEC_HOST_DECODE_H
#define SAFESH_EXEC_HOST_DECODE_H

#include "base/vec.h"

/* The cache, in the state folder. */
#define DECODE_FOLDER "decoded-1"

/* For each document, one line of JSON: {"tree": ...} or {"error": ...}. A NULL `state` bypasses the cache.
 * Writes nothing: new answers stay in memory until decode_save. */
struct strings decode_documents(struct arena *arena, const char *state, const struct strings *documents);
/* A failure costs only time. */
void decode_save(const char *state);

#endif
