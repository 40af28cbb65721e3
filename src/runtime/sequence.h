/* Finds the nodes that work position by position along a padded sequence, so that they can leave
 * out the padding. A value follows the sequence if it is one stretch of memory for each position.
 * That passes both ways through views, table lookups, and nodes whose rows each come from the same
 * rows of their inputs. In a transformer this reaches every linear layer, from the residual stream.
 */
#ifndef RP_RUNTIME_SEQUENCE_H
#define RP_RUNTIME_SEQUENCE_H

#include "runtime/plan.h"

/* The length of a tensor's first axis that is longer than 1. */
size_t rp_sequence_positions(const rp_tensor *tensor);

/* Before a built plan runs: passes its sequence's length on to the nodes, and finds them if need
 * be. */
rp_status rp_apply_sequence_length(rp_plan *plan);

#endif
