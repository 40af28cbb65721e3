#include "labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* What follows the number of "12 cat", "12: cat", "12,cat" or "12. cat"; or NULL. */
static char *after_number(char *line, size_t *number) {
  char *end;
  if (!isdigit((unsigned char)*line)) return NULL;
  *number = strtoul(line, &end, 10);
  const size_t gap = strspn(end, " \t:,;.)");
  const bool is_fraction = *end == '.' && isdigit((unsigned char)end[1]);
  return gap && end[gap] && !is_fraction ? end + gap : NULL;
}

static size_t count_filled(const line_list *lines) {
  size_t count = 0;
  for (size_t i = 0; i < lines->count; i++) count += *lines->items[i] != '\0';
  return count;
}

static void drop_empty_lines(line_list *lines) {
  size_t kept = 0;
  for (size_t i = 0; i < lines->count; i++) {
    if (*lines->items[i]) lines->items[kept++] = lines->items[i];
  }
  lines->count = kept;
}

/* Whether all lines start with ascending numbers, and which are the first and the last. */
static bool is_numbered(const line_list *lines, size_t *first, size_t *last) {
  size_t seen = 0, number;
  for (size_t i = 0; i < lines->count; i++) {
    if (!*lines->items[i]) continue;
    if (!after_number(lines->items[i], &number) || (seen && number <= *last)) return false;
    if (!seen++) *first = number;
    *last = number;
  }
  return seen > 0;
}

static void use_numbers(labels *self, size_t lowest) {
  drop_empty_lines(&self->lines);
  for (size_t i = 0; i < self->lines.count; i++) {
    self->lines.items[i] = after_number(self->lines.items[i], &self->classes[i]);
    self->classes[i] -= lowest;
  }
}

static bool means_background(const char *label) {
  static const char *const words[] = {"background", "__background__", "_background_",
                                      "???",        "unlabeled",      NULL};
  const char *const *word = words;
  while (*word && strcasecmp(label, *word) != 0) word++;
  return *word;
}

static exit_code use_positions(labels *self, const char *name, label_use use) {
  const size_t class_count = use.class_count;
  line_list *lines = &self->lines;
  if (class_count && count_filled(lines) == class_count) drop_empty_lines(lines);
  const bool has_background = means_background(lines->items[0]);
  size_t first = 0;
  if (class_count && lines->count == class_count + 1 && has_background) {
    note("%s starts with \"%s\", for which the model has no class; skipping it", name,
         lines->items[0]);
    memmove(lines->items, lines->items + 1, --lines->count * sizeof *lines->items);
  } else if (lines->count + 1 == class_count && !has_background && !use.is_for_boxes) {
    note("%s has one name too few; assuming that class 0 is the background", name);
    first = 1;
  } else if (class_count && lines->count != class_count) {
    return FAIL(BAD_INPUT, "%s has %zu names, but the model has %zu classes", name, lines->count,
                class_count);
  }
  for (size_t i = 0; i < lines->count; i++) self->classes[i] = first + i;
  return SUCCESS;
}

exit_code labels_parse(labels *self, const char *name, label_use use) {
  const size_t class_count = use.class_count;
  TRY(split_lines(name, &self->text, &self->lines));
  if (self->lines.count == 0) return FAIL(BAD_INPUT, "%s has no names", name);
  self->classes = allocate(self->lines.count, sizeof *self->classes);
  if (!self->classes) return SYSTEM_FAILURE;
  size_t first = 0, last = 0;
  if (use.is_packed || !is_numbered(&self->lines, &first, &last))
    return use_positions(self, name, use);
  const bool is_complete = count_filled(&self->lines) == class_count;
  if ((is_complete || use.is_for_boxes) && first == 1 && last == class_count) {
    note("%s counts from 1; assuming that its first line is class 0", name);
    use_numbers(self, 1);
  } else if (!class_count || last < class_count) {
    use_numbers(self, 0);
  } else {
    /* The numbers are not class ids but part of the names, as in "5 euros". */
    return use_positions(self, name, use);
  }
  return SUCCESS;
}

static int compare_classes(const void *left, const void *right) {
  const size_t a = *(const size_t *)left, b = *(const size_t *)right;
  return (a > b) - (a < b);
}

const char *label_of(const labels *self, size_t class_index) {
  if (!self->classes) return NULL;
  const size_t *found =
      bsearch(&class_index, self->classes, self->lines.count, sizeof *found, compare_classes);
  const char *label = found ? self->lines.items[found - self->classes] : "";
  return *label ? label : NULL;
}

void labels_release(labels *self) {
  free(self->text.data);
  free(self->lines.items);
  free(self->classes);
  *self = (labels){0};
}
