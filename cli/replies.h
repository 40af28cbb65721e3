/* Runs a reply that has been started to its end, and prints it. */
#ifndef CLI_REPLIES_H
#define CLI_REPLIES_H

#include "redpoll/language.h"
#include "report.h"

/* Piece by piece, and then a line's end. On a terminal, control characters are escaped. */
exit_code stream_reply(rp_llm *llm, const rp_reply *reply);

exit_code print_reply_as_json(rp_llm *llm, const rp_reply *reply, bool with_log_probabilities);

#endif
