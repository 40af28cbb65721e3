/* Names in a table, as spreadsheets save one. */
#include "text/names.h"
#include "text/pattern.h"
#include "text/text_file.h"

enum { QUOTED = 1, BARE, SEPARATOR };
enum { NONE = -1, MOST_TITLE_ROWS = 5, MOST_COLUMNS = 64 };

typedef struct row {
  size_t first, count; /* its cells, without the empty ones at the end */
} row;

typedef struct table {
  rp_text_context context;
  rp_list cells, rows;
  row open;
  const char *end; /* of the last match */
} table;

static const char *cell_at(const table *self, size_t at, int column) {
  const row *found = (const row *)self->rows.items + at;
  if ((size_t)column >= found->count) return "";
  return ((const char **)self->cells.items)[found->first + (size_t)column];
}

static rp_status add_cell(const rp_string groups[RP_PATTERN_GROUPS], void *user) {
  table *self = user;
  self->end = groups[0].data + groups[0].size;
  char *cell =
      rp_copy_text(self->context.arena, rp_trimmed(groups[groups[QUOTED].data ? QUOTED : BARE]));
  RP_HAVE(cell);
  size_t size = 0;
  for (const char *from = cell; *from; from += 1 + (groups[QUOTED].data && *from == '"'))
    cell[size++] = *from;
  cell[size] = '\0';
  RP_TRY(rp_list_extend(&self->context.op, &self->cells, (const void *)&cell, 1, sizeof cell));
  if (size) self->open.count = self->cells.count - self->open.first;
  if (groups[SEPARATOR].data) return RP_OK;
  if (self->open.count)
    RP_TRY(rp_list_extend(&self->context.op, &self->rows, &self->open, 1, sizeof(row)));
  self->open = (row){self->cells.count, 0};
  return RP_OK;
}

/* The one that the most lines have. Names often hold commas, so the others win a tie. */
static char choose_separator(const char *text) {
  size_t most = 0;
  char best = ',';
  for (const char *each = "\t;,"; *each; each++) {
    size_t lines = 0;
    for (const char *at = text; (at = strchr(at, *each)); at += strcspn(at, "\n")) lines++;
    if (lines > most) best = *each;
    most = RP_MAX(most, lines);
  }
  return best;
}

static rp_status read_table(table *self, rp_string text) {
  if (rp_starts_with(text, "sep="))
    text = rp_text_between(text, strcspn(text.data, "\n"), text.size);
  char pattern[128];
  const char separator = choose_separator(text.data);
  snprintf(pattern, sizeof pattern,
           "\\G *+(?:\"((?:[^\"]++|\"\")*+)\" *+|((?!\")[^%c\\n]*+))(?:(%c)|\\n|\\z)", separator,
           separator);
  self->end = text.data;
  RP_TRY(rp_find_matches(pattern, text, add_cell, self));
  RP_CHECK(self->end == text.data + text.size, "row %zu has a quote out of place",
           self->rows.count + 1);
  return self->open.count
             ? rp_list_extend(&self->context.op, &self->rows, &self->open, 1, sizeof(row))
             : RP_OK;
}

typedef struct column_kind {
  bool is_empty, has_numbers, has_codes; /* the last are WordNet's or the Knowledge Graph's */
} column_kind;

static column_kind kind_of(const table *self, size_t first_row, int column) {
  column_kind kind = {true, true, true};
  for (size_t at = first_row; at < self->rows.count; at++) {
    const char *cell = cell_at(self, at, column);
    int32_t number;
    kind.is_empty &= !*cell;
    kind.has_numbers &= rp_read_index(cell, &number);
    kind.has_codes &= *cell == '/' || (*cell == 'n' && rp_read_index(cell + 1, &number));
  }
  return kind;
}

/* The column with the best of these headings, among those that hold what they should. */
static rp_status find_heading(const table *self, size_t at, const char *headings,
                              bool wants_numbers, int other, int *found) {
  const int columns = (int)RP_MIN(((const row *)self->rows.items)[at].count, MOST_COLUMNS);
  for (*found = NONE; *headings; headings += *headings == '|') {
    char pattern[64];
    const int length = (int)strcspn(headings, "|");
    snprintf(pattern, sizeof pattern, "(?i)\\A%.*s\\z", length, headings);
    headings += length;
    for (int column = 0; column < columns; column++) {
      bool matches;
      RP_TRY(rp_has_match(pattern, rp_string_from(cell_at(self, at, column)), &matches));
      if (!matches || column == other) continue;
      const column_kind kind = kind_of(self, at + 1, column);
      if (wants_numbers ? !kind.has_numbers : kind.has_codes) continue;
      *found = column;
      return RP_OK;
    }
  }
  return RP_OK;
}

typedef struct layout {
  size_t first_row;
  int names, numbers;
} layout;

static rp_status find_headings(const table *self, layout *found) {
  for (size_t at = 0; at + 1 < self->rows.count && at < MOST_TITLE_ROWS; at++) {
    /* Below the top, a lone "label" or "name" is more likely a name than a heading. */
    if (at > 0 && ((const row *)self->rows.items)[at].count < 2) continue;
    *found = (layout){.first_row = at + 1};
    RP_TRY(find_heading(self, at, RP_NUMBER_HEADINGS "|label|class", true, NONE, &found->numbers));
    RP_TRY(find_heading(self, at, RP_NAME_HEADINGS, false, found->numbers, &found->names));
    int32_t number;
    const bool is_data = rp_read_index(cell_at(self, at, 0), &number);
    if (found->names != NONE && !is_data) return RP_OK;
  }
  found->names = NONE;
  return RP_OK;
}

/* Without a heading that we know, there must be one column of names and at most one of numbers. */
static rp_status find_columns(const table *self, layout *found) {
  *found = (layout){0, NONE, NONE};
  const size_t below_any_heading = self->rows.count > 1;
  int others = 0;
  for (int column = 0; column < MOST_COLUMNS; column++) {
    const column_kind kind = kind_of(self, below_any_heading, column);
    if (kind_of(self, 0, column).is_empty || kind.has_codes) continue;
    int *slot = kind.has_numbers ? &found->numbers : &found->names;
    others += *slot != NONE;
    *slot = column;
  }
  if (found->names == NONE) *found = (layout){0, found->numbers, NONE};
  RP_CHECK(!others && found->names != NONE,
           "it does not tell which column has the names; give that the heading \"name\"");
  if (found->numbers != NONE) found->first_row = !kind_of(self, 0, found->numbers).has_numbers;
  return RP_OK;
}

static rp_status read_single_row(const table *self, rp_names *names) {
  names->count = ((const row *)self->rows.items)->count;
  RP_HAVE(names->items = rp_arena_take(self->context.arena, names->count, sizeof(rp_name)));
  for (int i = 0; i < (int)names->count; i++) names->items[i] = (rp_name){cell_at(self, 0, i), i};
  return RP_OK;
}

rp_status rp_names_from_csv(rp_arena *arena, rp_string text, rp_names *names) {
  *names = (rp_names){0};
  table self = {.context = rp_text_context_in(arena)};
  RP_TRY(read_table(&self, text));
  if (self.rows.count == 0) return RP_OK;
  int32_t number;
  if (self.rows.count == 1 && !rp_read_index(cell_at(&self, 0, 0), &number))
    return read_single_row(&self, names);
  layout found;
  RP_TRY(find_headings(&self, &found));
  if (found.names == NONE) RP_TRY(find_columns(&self, &found));
  names->is_numbered = found.numbers != NONE;
  RP_HAVE(names->items = rp_arena_take(arena, self.rows.count, sizeof(rp_name)));
  for (size_t at = found.first_row; at < self.rows.count; at++, names->count++) {
    rp_name *name = &names->items[names->count];
    *name = (rp_name){cell_at(&self, at, found.names), (int32_t)names->count};
    if (names->is_numbered) rp_read_index(cell_at(&self, at, found.numbers), &name->number);
  }
  return RP_OK;
}
