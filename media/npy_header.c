#include "npy_header.h"

#include <ctype.h>

static const char malformed[] = "its header is malformed";

typedef struct cursor {
  const char *at, *end;
} cursor;

static void skip_spaces(cursor *in) {
  while (in->at < in->end && isspace((unsigned char)*in->at)) in->at++;
}

static bool take(cursor *in, const char *word) {
  skip_spaces(in);
  const size_t length = strlen(word);
  if (length > (size_t)(in->end - in->at) || memcmp(in->at, word, length) != 0) return false;
  in->at += length;
  return true;
}

static bool take_quoted(cursor *in, char *text, size_t capacity) {
  if (!take(in, "'") && !take(in, "\"")) return false;
  const char *close = memchr(in->at, in->at[-1], (size_t)(in->end - in->at));
  if (!close || (size_t)(close - in->at) >= capacity) return false;
  memcpy(text, in->at, (size_t)(close - in->at));
  text[close - in->at] = '\0';
  in->at = close + 1;
  return true;
}

/* A number above INT32_MAX stays above it. */
static bool take_number(cursor *in, int64_t *number) {
  skip_spaces(in);
  const char *start = in->at;
  for (*number = 0; in->at < in->end && isdigit((unsigned char)*in->at); in->at++) {
    if (*number <= INT32_MAX) *number = *number * 10 + (*in->at - '0');
  }
  if (in->at == start) return false;
  take(in, "L"); /* Python 2's suffix for long integers */
  return true;
}

static const char *take_shape(cursor *in, rp_shape *shape) {
  if (!take(in, "(")) return malformed;
  int64_t product = 1, dim;
  for (shape->rank = 0; take_number(in, &dim);) {
    if (shape->rank == RP_MAX_RANK) return "it has more dimensions than a tensor can have";
    if (dim > INT32_MAX / product) return "it has more elements than a tensor can have";
    product *= dim ? dim : 1;
    shape->dims[shape->rank++] = (int32_t)dim;
    if (!take(in, ",")) break;
  }
  return take(in, ")") ? NULL : malformed;
}

static const char *take_descr(cursor *in, npy_header *header) {
  if (take(in, "[")) return "it holds records with named fields, which no model takes";
  return take_quoted(in, header->descr, sizeof header->descr) ? NULL : malformed;
}

static const char *take_flag(cursor *in, bool *flag) {
  *flag = take(in, "True");
  return *flag || take(in, "False") ? NULL : malformed;
}

const char *npy_parse_header(const char *text, size_t size, npy_header *header) {
  *header = (npy_header){.shape.rank = RP_UNKNOWN};
  cursor in = {text, text + size};
  if (!take(&in, "{")) return malformed;
  bool has_order = false;
  char key[16];
  while (take_quoted(&in, key, sizeof key)) {
    if (!take(&in, ":")) return malformed;
    const char *problem = malformed;
    if (strcmp(key, "descr") == 0) {
      problem = take_descr(&in, header);
    } else if (strcmp(key, "shape") == 0) {
      problem = take_shape(&in, &header->shape);
    } else if (strcmp(key, "fortran_order") == 0) {
      problem = take_flag(&in, &header->is_fortran_order);
      has_order = true;
    }
    if (problem) return problem;
    if (!take(&in, ",")) break;
  }
  const bool is_complete = header->descr[0] && has_order && header->shape.rank != RP_UNKNOWN;
  return take(&in, "}") && is_complete ? NULL : malformed;
}
