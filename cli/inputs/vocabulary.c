#include "vocabulary.h"

#include <stdlib.h>

#include "../media/unicode.h"

typedef struct entry {
  const char *word;
  int32_t number;
} entry;

struct vocabulary {
  file_bytes text;
  line_list lines;
  entry *entries; /* sorted by word */
  bool is_cased;
};

static int compare_words(const void *left, const void *right) {
  return strcmp(((const entry *)left)->word, ((const entry *)right)->word);
}

/* The number after a word, or NO_WORD. */
static int32_t trailing_number(const char *line) {
  const char *gap = line + strcspn(line, " \t");
  char *end;
  const long number = strtol(gap, &end, 10);
  return end > gap && !*end && number >= 0 && number <= INT32_MAX ? (int32_t)number : NO_WORD;
}

exit_code vocabulary_parse(const char *name, file_bytes text, vocabulary **parsed) {
  vocabulary *self = *parsed = allocate(1, sizeof *self);
  if (!self) {
    free(text.data);
    return SYSTEM_FAILURE;
  }
  self->text = text;
  TRY(split_lines(name, &self->text, &self->lines));
  if (self->lines.count == 0) return FAIL(BAD_INPUT, "%s has no words", name);
  self->entries = allocate(self->lines.count, sizeof *self->entries);
  if (!self->entries) return SYSTEM_FAILURE;
  size_t numbered = 0;
  for (size_t i = 0; i < self->lines.count; i++)
    numbered += trailing_number(self->lines.items[i]) != NO_WORD;
  /* Most rather than all: a word may itself be a space, or empty. */
  const bool has_numbers = numbered > self->lines.count / 2;
  for (size_t i = 0; i < self->lines.count; i++) {
    char *line = self->lines.items[i];
    self->entries[i] = (entry){line, has_numbers ? trailing_number(line) : (int32_t)i};
    if (has_numbers) line[self->entries[i].number == NO_WORD ? 0 : strcspn(line, " \t")] = '\0';
    self->is_cased = self->is_cased || (*line != '[' && *line != '<' && has_capitals(line));
  }
  qsort(self->entries, self->lines.count, sizeof *self->entries, compare_words);
  return SUCCESS;
}

int32_t number_of(const vocabulary *self, const char *word) {
  const entry *found =
      bsearch(&(entry){word, 0}, self->entries, self->lines.count, sizeof *found, compare_words);
  return found ? found->number : NO_WORD;
}

bool is_cased(const vocabulary *self) { return self->is_cased; }

void vocabulary_free(vocabulary *self) {
  if (!self) return;
  free(self->text.data);
  free(self->lines.items);
  free(self->entries);
  free(self);
}
