#include "ops/strings/properties.h"

#include "ops/strings/case_tables.h"
#include "ops/strings/property_tables.h"

/* Finds the last of the sorted `entries` that starts at or before `code_point`. The first starts at
 * 0. */
static size_t find_entry(const uint32_t *entries, size_t count, int32_t code_point) {
  size_t low = 0, high = count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (entries[middle] >> RP_CASE_LOW_BITS <= (uint32_t)code_point) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

static uint32_t low_bits(uint32_t entry) { return entry & ((1U << RP_CASE_LOW_BITS) - 1); }

int32_t rp_simple_lower(int32_t code_point) {
  const size_t run = find_entry(rp_capital_runs, RP_LENGTH(rp_capital_runs), code_point);
  const uint32_t offset = (uint32_t)code_point - (rp_capital_runs[run] >> RP_CASE_LOW_BITS);
  const uint32_t span = low_bits(rp_capital_runs[run]) / 2, gap = rp_capital_runs[run] % 2;
  return offset <= span && !(offset & gap) ? code_point + rp_capital_distances[run] : code_point;
}

uint32_t rp_casing_of(int32_t code_point) {
  return low_bits(
      rp_casing_runs[find_entry(rp_casing_runs, RP_LENGTH(rp_casing_runs), code_point)]);
}

int32_t rp_fold_case(int32_t code_point) {
  /* Small letters that share their capital with another, and the capital I that keeps its dot. */
  static const uint16_t others[][2] = {
      {0xB5, 0x3BC},    {0x130, 0x130},   {0x17F, 's'},    {0x345, 0x3B9},  {0x3C2, 0x3C3},
      {0x3D0, 0x3B2},   {0x3D1, 0x3B8},   {0x3D5, 0x3C6},  {0x3D6, 0x3C0},  {0x3F0, 0x3BA},
      {0x3F1, 0x3C1},   {0x3F5, 0x3B5},   {0x1C80, 0x432}, {0x1C81, 0x434}, {0x1C82, 0x43E},
      {0x1C83, 0x441},  {0x1C84, 0x442},  {0x1C85, 0x442}, {0x1C86, 0x44A}, {0x1C87, 0x463},
      {0x1C88, 0xA64B}, {0x1E9B, 0x1E61}, {0x1FBE, 0x3B9}};
  if (code_point < 0x80)
    return code_point >= 'A' && code_point <= 'Z' ? code_point + 'a' - 'A' : code_point;
  for (size_t i = 0; i < RP_LENGTH(others) && others[i][0] <= code_point; i++) {
    if (others[i][0] == code_point) return others[i][1];
  }
  return rp_simple_lower(code_point);
}

/* `names` has a space after each. A single letter stands for all names that start with it. */
static rp_status add_runs(rp_op_context *context, const char *names, const uint32_t *runs,
                          size_t count, rp_string wanted, rp_list *ranges) {
  bool is_wanted[1 << 8] = {false};
  for (size_t number = 1, length; *names; number++, names += length + 1) {
    length = strcspn(names, " ");
    is_wanted[number] = rp_string_equal(
        wanted,
        (rp_string){names,
                    length == 2 && wanted.size == 1 && runs == rp_category_runs ? 1 : length});
  }
  for (size_t i = 0; i + 1 < count; i++) {
    const rp_code_range range = {(int32_t)(runs[i] >> 8), (int32_t)(runs[i + 1] >> 8) - 1};
    if (is_wanted[runs[i] & 0xFF]) RP_TRY(rp_list_extend(context, ranges, &range, 1, sizeof range));
  }
  return RP_OK;
}

rp_status rp_add_property(rp_op_context *context, rp_string name, rp_list *ranges) {
  RP_TRY(add_runs(context, rp_category_names, rp_category_runs, RP_LENGTH(rp_category_runs), name,
                  ranges));
  return add_runs(context, rp_script_names, rp_script_runs, RP_LENGTH(rp_script_runs), name,
                  ranges);
}
