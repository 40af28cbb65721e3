/* What each operating system implements anew. Files are made in the working folder. */
#include "base/memory.h"
#include "base/system.h"
#include "base/watched_file.h"
#include "support.h"

enum { MAPPED_BYTES = 1 << 20 };

static void write_filled(const char *path, char filler, size_t size) {
  char *contents = memset(malloc(size + 1), filler, size);
  const rp_string parts[] = {{contents, size / 2}, {contents, size - size / 2}};
  rp_file_stamp stamp;
  assert_ok(rp_replace_file(path, parts, RP_LENGTH(parts), &stamp));
  free(contents);
}

static bool is_filled(const rp_watched_file *file, char filler, size_t size) {
  size_t at = 0;
  while (at < file->contents.size && file->contents.bytes[at] == (uint8_t)filler) at++;
  return at == size && file->contents.size == size;
}

static void assert_holds(const char *path, char filler, size_t size) {
  rp_watched_file file;
  assert_ok(rp_watched_file_open(path, &file));
  assert_true(is_filled(&file, filler, size));
  rp_watched_file_evict(&file, file.contents.bytes, size);
  assert_true(is_filled(&file, filler, size));
  rp_watched_file_close(&file);
}

TEST(files_of_any_size_and_name_are_written_and_read) {
  char deep[RP_PATH_BYTES];
  snprintf(deep, sizeof deep, "files/%0120d/%0120d/%0120d", 1, 2, 3);
  const char *const paths[] = {"files/plain", "files/чечётка/紅雀 🐦", deep};
  const size_t sizes[] = {0, 5, MAPPED_BYTES + 1};
  for (size_t p = 0; p < RP_LENGTH(paths); p++) {
    for (size_t s = 0; s < RP_LENGTH(sizes); s++) {
      write_filled(paths[p], (char)('a' + p), sizes[s]);
      assert_holds(paths[p], (char)('a' + p), sizes[s]);
    }
  }
  assert_true(rp_is_folder("files/чечётка"));
  assert_false(rp_is_folder("files/чечетка"));
  assert_false(rp_is_folder("files/plain"));
}

TEST(what_is_no_file_is_refused) {
  rp_watched_file file;
  assert_fails(rp_watched_file_open(".", &file), RP_INVALID, "a folder");
  assert_int_equal(rp_watched_file_open("files/absent", &file), RP_SYSTEM_ERROR);
  assert_true(strlen(rp_error_message()) > 10);
  assert_int_not_equal(rp_replace_file("files", &(rp_string){"x", 1}, 1, NULL), RP_OK);
  assert_true(rp_is_folder("files"));
  assert_int_not_equal(rp_check_writable("files/plain/below"), RP_OK);
}

TEST(a_file_in_use_can_be_replaced) {
  rp_watched_file file;
  write_filled("files/replaced", 'a', MAPPED_BYTES);
  assert_ok(rp_watched_file_open("files/replaced", &file));
  write_filled("files/replaced", 'b', MAPPED_BYTES);
  assert_true(is_filled(&file, 'a', MAPPED_BYTES));
  assert_ok(rp_watched_file_check(&file));
  assert_holds("files/replaced", 'b', MAPPED_BYTES);
  rp_watched_file_close(&file);
}

/* The writer is refused, or the contents stay, or the reader is told. */
static void assert_survives_writing(bool writer_comes_first) {
  rp_watched_file file;
  rp_file_reading reading;
  write_filled("files/written", 'a', MAPPED_BYTES);
  FILE *writer = writer_comes_first ? fopen("files/written", "r+b") : NULL;
  assert_ok(rp_watched_file_open("files/written", &file));
  assert_ok(rp_watched_file_begin(&file, &reading));
  if (!writer) writer = fopen("files/written", "wb");
  if (writer) assert_true(fputs("new", writer) >= 0 && fclose(writer) == 0);
  const bool is_same = is_filled(&file, 'a', MAPPED_BYTES);
  assert_true(rp_watched_file_end(&file, reading) != RP_OK || is_same);
  rp_watched_file_close(&file);
}

TEST(overwriting_a_file_never_goes_unnoticed) {
  assert_survives_writing(false);
  assert_survives_writing(true);
}

TEST(an_absolute_path_leads_to_the_same_file) {
  char absolute[RP_PATH_BYTES], again[RP_PATH_BYTES];
  write_filled("files/é", 'e', 3);
  assert_ok(rp_absolute_path("files/é", absolute));
  assert_true(strlen(absolute) > strlen("files/é"));
  assert_holds(absolute, 'e', 3);
  assert_ok(rp_absolute_path(absolute, again));
  assert_string_equal(again, absolute);
}

TEST(allocations_are_aligned) {
  void *blocks[64];
  for (size_t i = 0; i < RP_LENGTH(blocks); i++) {
    blocks[i] = memset(rp_allocate(i * 7), 1, i * 7);
    assert_int_equal((uintptr_t)blocks[i] % RP_ALIGNMENT, 0);
  }
  for (size_t i = 0; i < RP_LENGTH(blocks); i++) rp_free(blocks[i]);
}

TEST(bytes_are_found_where_strstr_finds_them) {
  uint64_t random = 1;
  for (int round = 0; round < 5000; round++) {
    char text[16] = {0}, wanted[6] = {0};
    const size_t size = random_below(&random, sizeof text), length = 1 + random_below(&random, 5);
    for (size_t i = 0; i < size; i++) text[i] = "a\xe9"[random_below(&random, 2)];
    for (size_t i = 0; i < length; i++) wanted[i] = "a\xe9"[random_below(&random, 2)];
    assert_ptr_equal(rp_find_bytes((rp_string){text, size}, (rp_string){wanted, length}),
                     strstr(text, wanted));
  }
}

TEST(the_clock_counts_nanoseconds) {
  const uint64_t began = rp_nanoseconds();
  sleep_milliseconds(50);
  assert_in_range(rp_nanoseconds() - began, 30 * 1000 * 1000, INT64_C(30000000000));
}

TEST(settings_reals_and_entropy_are_read) {
  set_variable("REDPOLL_TEST", "2.5e1x");
  const char *text = rp_setting("REDPOLL_TEST");
  double real;
  assert_ok(rp_read_real(&text, &real));
  assert_true(real == 25 && *text == 'x');
  set_variable("REDPOLL_TEST", "");
  assert_null(rp_setting("REDPOLL_TEST"));
  uint64_t seeds[2] = {0};
  assert_ok(rp_entropy(seeds, sizeof seeds));
  assert_int_not_equal(seeds[0], seeds[1]);
}

int main(void) { return run_tests(); }
