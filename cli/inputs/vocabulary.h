/* A map from tokens to their ids. */
#ifndef CLI_INPUTS_VOCABULARY_H
#define CLI_INPUTS_VOCABULARY_H

#include "../text_file.h"

typedef struct vocabulary vocabulary;

enum { NO_WORD = -1 };

/* Each line is "WORD NUMBER", or else each is a word and they count from 0. Takes ownership of the
 * text. The result must be freed even after a failure. */
exit_code vocabulary_parse(const char *name, file_bytes text, vocabulary **parsed);

int32_t number_of(const vocabulary *self, const char *word);

/* Whether a word has a capital letter, apart from special tokens such as [CLS] and <S>. */
bool is_cased(const vocabulary *self);

/* NULL is allowed. */
void vocabulary_free(vocabulary *self);

#endif
