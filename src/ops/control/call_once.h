/* What CALL_ONCE shares with the API, which also runs initialisers. */
#ifndef RP_OPS_CONTROL_CALL_ONCE_H
#define RP_OPS_CONTROL_CALL_ONCE_H

#include "graph/resources.h"

/* The record of whether a subgraph has run since the interpreter was created or reset. */
rp_status rp_find_call_record(rp_resources *resources, int32_t subgraph, bool **has_run);

#endif
