#include "tasks/labels.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_CLASSES = 1 << 22 };

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/* Splits "12 cat", "12: cat", "12,cat" or "12. cat". */
static bool split_number(const char *line, rp_name *name) {
  char *end;
  if (!is_digit(*line)) return false;
  const unsigned long long number = strtoull(line, &end, 10);
  const size_t gap = strspn(end, " \t:,;.)");
  *name = (rp_name){end + gap, (int32_t)RP_MIN(number, INT32_MAX)};
  return gap && end[gap] && !(*end == '.' && is_digit(end[1]));
}

static size_t count_filled(const rp_names *list) {
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++) count += *list->items[i].text != '\0';
  return count;
}

static void drop_empty_lines(rp_names *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (*list->items[i].text) list->items[kept++] = list->items[i];
  }
  list->count = kept;
}

/* Numbers that no class can have are part of the names, as in "5 euros". */
static void take_leading_numbers(rp_names *list, size_t class_count) {
  rp_name name, last = {NULL, -1};
  for (size_t i = 0; i < list->count; i++) {
    if (!*list->items[i].text) continue;
    if (!split_number(list->items[i].text, &name) || name.number <= last.number) return;
    last = name;
  }
  if (!last.text || (class_count && (size_t)last.number > class_count)) return;
  drop_empty_lines(list);
  for (size_t i = 0; i < list->count; i++) split_number(list->items[i].text, &list->items[i]);
  list->is_numbered = true;
}

static bool means_background(const char *label) {
  static const char *const words[] = {"background", "__background__", "_background_",
                                      "???",        "unlabeled",      NULL};
  const char *const *word = words;
  while (*word && strcasecmp(label, *word) != 0) word++;
  return *word;
}

static void skip_background(rp_names *list, rp_label_use use, rp_settings *settings) {
  rp_note(settings, "%s starts with \"%s\", for which the model has no class; skipping it",
          use.file, list->items->text);
  list->items++;
  list->count--;
}

static rp_status refuse_count(const rp_names *list, rp_label_use use) {
  return RP_FAIL(RP_INVALID, "%s has %zu names, but the model has %zu classes", use.file,
                 list->count, use.class_count);
}

static void number_from(rp_names *list, int32_t first) {
  for (size_t i = 0; i < list->count; i++) list->items[i].number = first + (int32_t)i;
}

static rp_status number_by_position(rp_names *list, rp_label_use use, rp_settings *settings) {
  if (use.class_count && count_filled(list) == use.class_count) drop_empty_lines(list);
  const bool has_background = means_background(list->items->text);
  const bool lacks_background =
      list->count + 1 == use.class_count && !has_background && !use.is_for_boxes;
  if (use.class_count && list->count == use.class_count + 1 && has_background)
    skip_background(list, use, settings);
  if (lacks_background) {
    rp_note(settings, "%s has one name too few; assuming that class 0 is the background", use.file);
  } else if (use.class_count && list->count != use.class_count) {
    return refuse_count(list, use);
  }
  number_from(list, lacks_background);
  return RP_OK;
}

static int compare_numbers(const void *left, const void *right) {
  const rp_name *a = left, *b = right;
  return (a->number > b->number) - (a->number < b->number);
}

static rp_status check_numbers(rp_names *list, rp_label_use use, rp_settings *settings) {
  qsort(list->items, list->count, sizeof *list->items, compare_numbers);
  for (size_t i = 1; i < list->count; i++)
    RP_CHECK(list->items[i].number != list->items[i - 1].number, "%s names class %d twice",
             use.file, (int)list->items[i].number);
  const size_t classes = use.class_count, last = (size_t)list->items[list->count - 1].number;
  const bool is_by_convention = list->counts_from_one && use.is_for_boxes;
  if (list->count > 1 && list->items->number == 0 && means_background(list->items->text) &&
      (last == classes || is_by_convention))
    skip_background(list, use, settings);
  const size_t first = (size_t)list->items->number;
  if (list->count == classes && last >= classes) {
    rp_note(settings,
            "%s counts from %zu to %zu; assuming that its names are the classes from 0 on",
            use.file, first, last);
    number_from(list, 0);
  } else if (first > 0 && use.is_for_boxes && (last == classes || is_by_convention)) {
    if (!is_by_convention)
      rp_note(settings, "%s counts from 1; assuming that 1 is class 0", use.file);
    for (size_t i = 0; i < list->count; i++) list->items[i].number--;
  }
  const size_t end = (size_t)list->items[list->count - 1].number + 1;
  if (!classes || end == classes) return RP_OK;
  RP_CHECK(end < classes, "%s names class %zu, but the model has %zu classes", use.file, last,
           classes);
  /* A list without gaps that ends early is another model's. */
  if (first <= 1 && last - first + 1 == list->count) return refuse_count(list, use);
  rp_note(settings, "%s names only %zu of the model's %zu classes", use.file, list->count, classes);
  return RP_OK;
}

rp_status rp_match_labels(rp_names *list, rp_label_use use, rp_settings *settings, rp_arena *arena,
                          rp_labels *labels) {
  RP_CHECK(list->count, "%s has no names", use.file);
  if (list->is_plain && !use.is_packed) take_leading_numbers(list, use.class_count);
  RP_TRY((list->is_numbered ? check_numbers : number_by_position)(list, use, settings));
  const size_t count = (size_t)list->items[list->count - 1].number + 1;
  RP_CHECK(count <= MOST_CLASSES, "%s names class %zu, and the limit is %d", use.file, count - 1,
           MOST_CLASSES - 1);
  const char **names = (const char **)rp_arena_take(arena, count, sizeof *names);
  RP_HAVE(names);
  for (const rp_name *each = list->items; each < list->items + list->count; each++)
    names[each->number] = *each->text ? each->text : NULL;
  *labels = (rp_labels){names, count};
  return RP_OK;
}
