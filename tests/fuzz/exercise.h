/* Does with a model all that an application would. */
#ifndef TESTS_EXERCISE_H
#define TESTS_EXERCISE_H

#include "fuzzer.h"

/* Loads, describes, plans and runs it within small limits, and aborts if a failure has no message.
 * An input tensor's stored data is its value. The name of the main graph chooses the options, a bit
 * for each, so that they are mutated and kept with the rest. */
void exercise_model(const uint8_t *data, size_t size);

#endif
