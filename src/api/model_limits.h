/* The limits that a model is held to. */
#ifndef RP_API_MODEL_LIMITS_H
#define RP_API_MODEL_LIMITS_H

#include "base/status.h"

/* Fills each field from `given`, which may be NULL, or else from REDPOLL_LIMITS, or else with its
 * default. Only `milliseconds` can stay 0. */
rp_status rp_choose_limits(const rp_limits *given, rp_limits *limits);

#endif
