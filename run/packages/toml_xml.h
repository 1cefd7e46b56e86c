/* run/packages/toml_xml.h: has the system's python3 turn TOML and XML into JSON, once for each text. */
#ifndef SAFESH_RUN_PACKAGES_TOML_XML_H
#define SAFESH_RUN_PACKAGES_TOML_XML_H

#include "base/vec.h"

/* In the state folder. */
#define DECODE_FOLDER "decoded-1"

/* As `struct facts` describes it. Writes nothing: new answers are held in the process until decode_save. */
struct strings decode_documents(struct arena *arena, const char *state, const struct strings *documents);
/* Moves them to the state folder. It is only a cache, so a failure costs time and nothing else. */
void decode_save(const char *state);

#endif
