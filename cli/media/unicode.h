/* Unicode's tables. */
#ifndef CLI_MEDIA_UNICODE_H
#define CLI_MEDIA_UNICODE_H

#include "../files.h"

/* Both take valid UTF-8. */
bool has_capitals(const char *text);

/* Drops control characters as BERT's tokenizer does. If `is_uncased` it also lowers letters, and
 * takes their accents off. The caller frees the result's data. */
exit_code normalize_for_bert(rp_string text, bool is_uncased, file_bytes *result);

#endif
