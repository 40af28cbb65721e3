/* What the commands do with a language model's bundle. */
#ifndef CLI_LANGUAGE_H
#define CLI_LANGUAGE_H

#include "language/llm.h"
#include "session.h"

exit_code open_language_model(const settings *chosen, rp_llm **llm);

exit_code bench_language_model(const settings *chosen);
exit_code inspect_language_model(const settings *chosen);

#endif
