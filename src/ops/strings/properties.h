/* Case, general categories and scripts of code points. */
#ifndef RP_OPS_STRINGS_PROPERTIES_H
#define RP_OPS_STRINGS_PROPERTIES_H

#include "ops/portable/portable.h"
#include "ops/portable/unicode.h"

enum { RP_LAST_CODE_POINT = 0x10FFFF };

int32_t rp_simple_lower(int32_t code_point);

/* What a character is to the rule for a final sigma. */
enum { RP_UNCASED, RP_CASED, RP_CASE_IGNORABLE };
uint32_t rp_casing_of(int32_t code_point);

/* One letter for all those that differ only in case. No code point above RP_LAST_CASED changes. */
enum { RP_LAST_CASED = 0x1E921 };
int32_t rp_fold_case(int32_t code_point);

/* Adds the rp_code_ranges of a category, such as L or Lu, or of a script, such as Greek. It adds
 * none for any other name. */
rp_status rp_add_property(rp_op_context *context, rp_string name, rp_list *ranges);

#endif
