/* The little that calls.c needs of Python's stable ABI and of NumPy's. It is declared here, and
 * _extension.py hands over the addresses, so that one build needs neither's headers or libraries
 * and serves all their versions. */
#ifndef PYTHON_NATIVE_PYTHON_ABI_H
#define PYTHON_NATIVE_PYTHON_ABI_H

#include <stdint.h>

#include "redpoll/redpoll.h"

typedef struct object object;

/* What follows the head of an ndarray, alike in NumPy 1 and 2. */
typedef struct array_fields {
  char *data;
  int rank;
  intptr_t *dims, *strides;
  object *base, *dtype;
  int flags;
} array_fields;

enum { ARRAY_C_CONTIGUOUS = 1, METHOD_FASTCALL = 0x80, TYPE_COUNT = 23 };

/* PyMethodDef. */
typedef struct method {
  const char *name;
  object *(*call)(object *self, object *const *arguments, intptr_t count);
  int flags;
  const char *doc;
} method;

/* _extension.py has the same fields in the same order. */
typedef struct python_abi {
  void (*Py_IncRef)(object *);
  void (*Py_DecRef)(object *);
  object *(*PyObject_CallNoArgs)(object *);
  int (*PyObject_IsTrue)(object *);
  void *(*PyLong_AsVoidPtr)(object *);
  long (*PyLong_AsLong)(object *);
  object *(*PyLong_FromLong)(long);
  intptr_t (*PyTuple_Size)(object *);
  object *(*PyTuple_GetItem)(object *, intptr_t);
  object *(*PyTuple_New)(intptr_t);
  int (*PyTuple_SetItem)(object *, intptr_t, object *);
  object *(*PyErr_Occurred)(void);
  void (*PyErr_Clear)(void);
  void (*PyErr_Fetch)(object **, object **, object **);
  void (*PyErr_Restore)(object *, object *, object *);
  int (*PyErr_CheckSignals)(void);
  void *(*PyEval_SaveThread)(void);
  void (*PyEval_RestoreThread)(void *);
  int (*PyGILState_Ensure)(void);
  void (*PyGILState_Release)(int);
  unsigned long (*PyThread_get_thread_ident)(void);
  object *(*PyCFunction_NewEx)(const method *, object *, object *);
  object *(*PyArray_NewFromDescr)(object *type, object *dtype, int rank, const intptr_t *dims,
                                  const intptr_t *strides, void *data, int flags, object *base);
  /* These come by address too, since a link by name could reach another copy of libredpoll. */
  rp_status (*rp_runner_prepare)(rp_runner *);
  rp_status (*rp_runner_invoke)(rp_runner *);
  rp_status (*rp_runner_tensor)(const rp_runner *, int, const rp_tensor **);
  int (*rp_runner_input_count)(const rp_runner *);
  int (*rp_runner_output_count)(const rp_runner *);
  const rp_tensor *(*rp_runner_input)(const rp_runner *, int);
  const rp_tensor *(*rp_runner_output)(const rp_runner *, int);
  object *none, *array_type;
  object *dtypes[TYPE_COUNT]; /* NULL for a type whose bytes are not those of a plain array */
  size_t head_bytes;          /* of every object; its type comes last in them */
  unsigned long main_thread;
} python_abi;

#endif
