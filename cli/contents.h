/* What a model's file holds, whether or not it can run. */
#ifndef CLI_CONTENTS_H
#define CLI_CONTENTS_H

#include "session.h"

/* Needs only the session's model. */
exit_code print_contents(const rp_model *model);

#endif
