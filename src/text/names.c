/* Tells a list's syntax, by its file's name or else by its contents. */
#include "text/names.h"

#include "text/pattern.h"
#include "text/text_file.h"

static const char label_map_start[] = "\\A(?:\\s++|#.*+)*+item\\s*+:?\\s*+\\{";
static const char yaml_names[] = "(?m)^names *+:|\\A(?:---\\n)?- .*+\\n- ";
static const char bracketed[] = "(?s)\\A\\s*+(?:\\{\\s*+[\"'\\d]|\\[\\s*+[\"'{]).*[\\]}]\\s*+\\z";
static const char csv_heading[] =
    "(?i)\\A(?:(?:.*[,;\\t])? *\"?(?:" RP_NUMBER_HEADINGS
    ")\"? *[,;\\t](?:.*[,;\\t])? *\"?(?:" RP_NAME_HEADINGS ")|\"?(?:" RP_NAME_HEADINGS
    ")\"? *[,;\\t] *\"?(?:" RP_NUMBER_HEADINGS "))\"? *(?:[,;\\t].*)?\\n";

rp_status rp_names_from_lines(rp_arena *arena, rp_string text, rp_names *names) {
  const char **lines;
  *names = (rp_names){.is_plain = true};
  RP_TRY(rp_split_lines(arena, text, &lines, &names->count));
  RP_HAVE(names->items = rp_arena_take(arena, names->count, sizeof *names->items));
  for (size_t i = 0; i < names->count; i++) names->items[i] = (rp_name){lines[i], (int32_t)i};
  return RP_OK;
}

static rp_status read_tree(rp_arena *arena, rp_status (*parse)(rp_string, cJSON **), rp_string text,
                           rp_names *names) {
  cJSON *root;
  RP_TRY(parse(text, &root));
  const rp_status status = rp_names_from_tree(arena, root, names);
  cJSON_Delete(root);
  return status;
}

static rp_status read_by_contents(rp_arena *arena, rp_string text, rp_names *names) {
  enum { LONGEST_HEADING = 300 };
  bool matches = false;
  RP_TRY(rp_has_match(label_map_start, text, &matches));
  if (matches) return rp_names_from_label_map(arena, text, names);
  RP_TRY(rp_has_match(bracketed, text, &matches));
  if (!matches) RP_TRY(rp_has_match(yaml_names, text, &matches));
  if (matches) return read_tree(arena, rp_parse_document, text, names);
  if (strcspn(text.data, "\n") < LONGEST_HEADING) RP_TRY(rp_has_match(csv_heading, text, &matches));
  return (matches ? rp_names_from_csv : rp_names_from_lines)(arena, text, names);
}

static rp_status read_names(rp_arena *arena, const char *file, rp_string text, rp_names *names) {
  RP_TRY(rp_clean_text(arena, &text));
  if (rp_has_suffix(file, ".json")) return read_tree(arena, rp_parse_json, text, names);
  if (rp_has_suffix(file, ".yaml") || rp_has_suffix(file, ".yml"))
    return read_tree(arena, rp_parse_yaml, text, names);
  if (rp_has_suffix(file, ".pbtxt")) return rp_names_from_label_map(arena, text, names);
  if (rp_has_suffix(file, ".csv") || rp_has_suffix(file, ".tsv"))
    return rp_names_from_csv(arena, text, names);
  return read_by_contents(arena, text, names);
}

rp_status rp_read_names(rp_arena *arena, const char *file, rp_string contents, rp_names *names) {
  *names = (rp_names){0};
  const rp_status status = read_names(arena, file, contents, names);
  if (status != RP_OK) rp_error_prefix("%s: ", file);
  RP_TRY(status);
  RP_CHECK(names->count, "%s has no names", file);
  return RP_OK;
}
