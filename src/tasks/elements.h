/* Reads and writes single elements of tensors of any type. */
#ifndef RP_TASKS_ELEMENTS_H
#define RP_TASKS_ELEMENTS_H

#include "base/memory.h"
#include "redpoll/redpoll.h"

/* Floats of any width, and complex numbers. */
bool rp_is_floating(rp_type type);

/* Of a floating type. A complex element counts as two, the real part first. */
double rp_stored_real(const rp_tensor *tensor, size_t index);

/* Of bool, a resource or an integer type. A uint64 comes as its bits. */
int64_t rp_stored_integer(const rp_tensor *tensor, size_t index);

/* Of any type that holds numbers, with its quantisation undone. */
double rp_value_at(const rp_tensor *tensor, size_t index);

/* Whether rp_value_at and rp_store_value apply: bool, whole bytes of integers, and real floats. */
bool rp_holds_plain_numbers(rp_type type);

/* The smallest and the largest value of bool or such an integer type. */
void rp_stored_range(rp_type type, double *least, double *most);

/* Rounds to the type, and saturates. The second quantises first, if the tensor has a scale. */
void rp_store_number(const rp_tensor *tensor, size_t index, double number);
void rp_store_value(const rp_tensor *tensor, size_t index, double value);

/* The real values that a tensor with one scale can hold. False for any other tensor. */
bool rp_quantized_range(const rp_tensor *tensor, double *least, double *most);

/* All real values of a tensor of plain numbers: its own data, or a copy in the arena, or NULL. */
const float *rp_values_of(const rp_tensor *tensor, rp_arena *arena);

#endif
