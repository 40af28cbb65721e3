/* The sections of a .litertlm file, or the members of the older .task bundle as such sections. */
#ifndef RP_LANGUAGE_BUNDLE_H
#define RP_LANGUAGE_BUNDLE_H

#include "base/memory.h"
#include "base/watched_file.h"
#include "tasks/zip.h"

/* Numbered as in a .litertlm file. */
typedef enum rp_section_type {
  RP_SECTION_MODEL = 3,
  RP_SECTION_SENTENCEPIECE,
  RP_SECTION_METADATA,
  RP_SECTION_HUGGING_FACE,
  RP_SECTION_WEIGHTS,
  RP_SECTION_EMBEDDING_METADATA,
  RP_SECTION_EXECUTOR_METADATA
} rp_section_type;

typedef struct rp_section {
  int type;
  const char *role; /* of a model, in lower case and without "tf_lite_"; or "" */
  rp_string bytes;
} rp_section;

typedef struct rp_bundle {
  rp_watched_file file; /* empty for a caller's buffer */
  rp_string bytes;
  char format[48]; /* for people */
  rp_section *sections;
  size_t count;
} rp_bundle;

/* Whether the file starts as a .litertlm file does, or is a zip archive with a language model. */
bool rp_is_language_bundle(const char *path);

/* Lists the sections of the file, or without a path those of `bytes`. The bundle starts zeroed but
 * for those, and its file must be closed even after a failure. */
rp_status rp_bundle_open(rp_arena *arena, const char *path, rp_bundle *bundle);

/* The first such section, or NULL. A role of NULL stands for any. */
const rp_section *rp_find_section(const rp_bundle *bundle, int type, const char *role);

/* Copies a section into the arena, so that it no longer depends on the file, and inflates a
 * tokenizer.json. Without a section, the contents are empty. */
rp_status rp_read_section(const rp_bundle *bundle, const rp_section *section, rp_arena *arena,
                          rp_string *contents);

const char *rp_section_name(int type);

#endif
