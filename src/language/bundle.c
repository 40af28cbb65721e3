/* The slots are those of LiteRT-LM's litertlm_header_schema.fbs. */
#include "language/bundle.h"

#include "format/flatbuffer.h"
#include "text/text_file.h"

enum { VERSION_AT = 8, HEADER_END_AT = 24, HEADER_AT = 32 };
enum { ROOT_SECTIONS = 1, SECTION_LIST = 0 };
enum { SECTION_PAIRS, SECTION_BEGIN, SECTION_END, SECTION_TYPE };
enum { PAIR_KEY, PAIR_VALUE_TYPE, PAIR_VALUE, STRING_VALUE = 9 };
enum { MOST_SECTIONS = 1024, MOST_PAIRS = 256, LONGEST_ROLE = 64, MOST_COPIED_BYTES = 256 << 20 };

static const char magic[] = "LITERTLM", main_member[] = "TF_LITE_PREFILL_DECODE";

const char *rp_section_name(int type) {
  static const char *const names[] = {"bytes",
                                      NULL,
                                      "model",
                                      "SentencePiece tokenizer",
                                      "metadata",
                                      "Hugging Face tokenizer",
                                      "weights",
                                      "embedding metadata",
                                      "executor metadata",
                                      "speech synthesis metadata",
                                      "speech recognition metadata"};
  return type > 0 && (size_t)type <= RP_LENGTH(names) && names[type - 1] ? names[type - 1]
                                                                         : "unknown";
}

static rp_status set_role(rp_arena *arena, rp_string given, rp_section *section) {
  given.size = RP_MIN(given.size, LONGEST_ROLE);
  char *role = rp_copy_text(arena, given);
  RP_HAVE(role);
  for (char *letter = role; *letter; letter++)
    *letter = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter | 0x20 : *letter);
  section->role =
      role + (rp_starts_with(rp_string_from(role), "tf_lite_") ? strlen("tf_lite_") : 0);
  return RP_OK;
}

static rp_status read_entry(rp_arena *arena, rp_string file, rp_fb_table entry,
                            rp_section *section) {
  const uint64_t begin = (uint64_t)rp_fb_int64(entry, SECTION_BEGIN, 0),
                 end = (uint64_t)rp_fb_int64(entry, SECTION_END, 0);
  RP_CHECK(begin <= end, "its header is damaged");
  RP_CHECK(end <= file.size, "it is cut short: a section ends at byte %llu, and the file at %zu",
           (unsigned long long)end, file.size);
  *section = (rp_section){
      rp_fb_byte(entry, SECTION_TYPE, 0), "", {file.data + begin, (size_t)(end - begin)}};
  const rp_fb_vector pairs = rp_fb_tables(entry, SECTION_PAIRS);
  for (size_t i = 0; i < pairs.count && i < MOST_PAIRS; i++) {
    const rp_fb_table pair = rp_fb_table_at(pairs, i);
    const rp_string key = rp_fb_string(pair, PAIR_KEY);
    if (key.size == strlen("model_type") && rp_starts_with(key, "model_type") &&
        rp_fb_byte(pair, PAIR_VALUE_TYPE, 0) == STRING_VALUE)
      return set_role(arena, rp_fb_string(rp_fb_child(pair, PAIR_VALUE), 0), section);
  }
  return RP_OK;
}

static rp_status list_sections(rp_arena *arena, rp_bundle *self) {
  RP_CHECK(self->bytes.size >= HEADER_AT, "it is cut short within its header");
  uint32_t version[3];
  uint64_t end;
  memcpy(version, self->bytes.data + VERSION_AT, sizeof version);
  memcpy(&end, self->bytes.data + HEADER_END_AT, sizeof end);
  snprintf(self->format, sizeof self->format, "LiteRT-LM %u.%u.%u", (unsigned)version[0],
           (unsigned)version[1], (unsigned)version[2]);
  RP_SUPPORT(version[0] == 1, "its format is %s, and Redpoll reads version 1", self->format);
  RP_CHECK(end >= HEADER_AT && end <= self->bytes.size, "it is cut short within its header");
  bool is_damaged = false;
  const rp_fb_table root = rp_fb_root((rp_flatbuffer){(const uint8_t *)self->bytes.data + HEADER_AT,
                                                      (size_t)end - HEADER_AT, &is_damaged});
  const rp_fb_vector entries = rp_fb_tables(rp_fb_child(root, ROOT_SECTIONS), SECTION_LIST);
  RP_SUPPORT(entries.count <= MOST_SECTIONS, "it has more than %d sections", MOST_SECTIONS);
  RP_HAVE(self->sections = rp_arena_take(arena, entries.count, sizeof *self->sections));
  for (; self->count < entries.count; self->count++)
    RP_TRY(read_entry(arena, self->bytes, rp_fb_table_at(entries, self->count),
                      &self->sections[self->count]));
  RP_CHECK(!is_damaged, "its header is damaged");
  return RP_OK;
}

/* A model is used where it lies, without a look at its checksum, which would read all of it. */
static rp_status list_members(rp_arena *arena, rp_bundle *self) {
  rp_zip zip;
  RP_TRY(rp_zip_open(arena, self->bytes, &zip));
  RP_CHECK(rp_zip_find(&zip, main_member),
           "it is no language model's bundle: it neither starts with %s nor holds %s", magic,
           main_member);
  RP_SUPPORT(zip.count <= MOST_SECTIONS, "it has more than %d members", MOST_SECTIONS);
  snprintf(self->format, sizeof self->format, "MediaPipe task");
  RP_HAVE(self->sections = rp_arena_take(arena, zip.count, sizeof *self->sections));
  for (; self->count < zip.count; self->count++) {
    const rp_zip_member *member = &zip.members[self->count];
    rp_section *section = &self->sections[self->count];
    const bool is_model = rp_starts_with(rp_string_from(member->name), "TF_LITE_");
    section->type = is_model                                   ? RP_SECTION_MODEL
                    : !strcmp(member->name, "TOKENIZER_MODEL") ? RP_SECTION_SENTENCEPIECE
                    : !strcmp(member->name, "METADATA")        ? RP_SECTION_METADATA
                                                               : 1;
    RP_TRY(set_role(arena, rp_string_from(is_model ? member->name : ""), section));
    if (!is_model || !rp_zip_find_stored(&zip, member, &section->bytes))
      RP_TRY(rp_zip_read(&zip, member, arena, &section->bytes));
  }
  return RP_OK;
}

rp_status rp_bundle_open(rp_arena *arena, const char *path, rp_bundle *bundle) {
  if (path) {
    RP_TRY(rp_watched_file_open(path, &bundle->file));
    bundle->bytes =
        (rp_string){(const char *)bundle->file.contents.bytes, bundle->file.contents.size};
  }
  RP_CHECK(bundle->bytes.data && bundle->bytes.size, "it is empty");
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(&bundle->file, &reading));
  const rp_status status =
      (rp_starts_with(bundle->bytes, magic) ? list_sections : list_members)(arena, bundle);
  RP_TRY(rp_watched_file_end(&bundle->file, reading));
  return status;
}

bool rp_is_language_bundle(const char *path) {
  char start[sizeof magic] = "";
  FILE *file = rp_open_ordinary_file(path);
  const rp_string first = {start, file ? fread(start, 1, strlen(magic), file) : 0};
  if (file) fclose(file);
  if (rp_starts_with(first, magic)) return true;
  if (first.size < strlen(magic) || !memcmp(start + 4, "TFL3", 4)) return false;
  rp_arena arena = {0};
  rp_bundle bundle = {0};
  const bool is_bundle = rp_bundle_open(&arena, path, &bundle) == RP_OK;
  rp_watched_file_close(&bundle.file);
  rp_arena_release(&arena);
  return is_bundle;
}

const rp_section *rp_find_section(const rp_bundle *bundle, int type, const char *role) {
  for (const rp_section *each = bundle->sections; each < bundle->sections + bundle->count; each++) {
    if (each->type == type && (!role || !strcmp(each->role, role))) return each;
  }
  return NULL;
}

/* The section is the length of the text, and then a zlib stream. */
static rp_status inflate_tokenizer(rp_arena *arena, rp_string *contents) {
  enum { MOST_RATIO = 100 };
  uint64_t size = 0;
  RP_CHECK(contents->size > sizeof size, "its tokenizer is damaged");
  memcpy(&size, contents->data, sizeof size);
  RP_SUPPORT(size <= MOST_COPIED_BYTES && size / MOST_RATIO <= contents->size,
             "its tokenizer unpacks to %llu bytes, which is above %d MB or %d times its size",
             (unsigned long long)size, MOST_COPIED_BYTES >> 20, MOST_RATIO);
  const rp_string stream = {contents->data + sizeof size, contents->size - sizeof size};
  const rp_status status = rp_inflate(stream, false, (size_t)size, arena, contents);
  if (status != RP_OK) rp_error_prefix("its tokenizer: ");
  return status;
}

static rp_status copy_section(const rp_section *section, rp_arena *arena, rp_string *contents) {
  *contents = section->bytes;
  RP_SUPPORT(contents->size <= MOST_COPIED_BYTES, "its %s has more than %d MB",
             rp_section_name(section->type), MOST_COPIED_BYTES >> 20);
  if (section->type == RP_SECTION_HUGGING_FACE) return inflate_tokenizer(arena, contents);
  RP_HAVE(contents->data = rp_copy_text(arena, *contents));
  return RP_OK;
}

rp_status rp_read_section(const rp_bundle *bundle, const rp_section *section, rp_arena *arena,
                          rp_string *contents) {
  *contents = rp_string_from("");
  if (!section) return RP_OK;
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(&bundle->file, &reading));
  const rp_status status = copy_section(section, arena, contents);
  RP_TRY(rp_watched_file_end(&bundle->file, reading));
  return status;
}
