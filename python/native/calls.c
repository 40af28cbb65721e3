#include "calls.h"

#include <string.h>

static python_abi py;

/* As in _lock.py. `acquire` and `release` are the methods of a reentrant lock. */
typedef struct call_lock {
  bool is_taken;
  object *acquire, *release;
} call_lock;

/* As in _extension.py. The runner changes only under the lock, and may be NULL. */
typedef struct shortcut {
  call_lock *lock;
  rp_runner *runner;
} shortcut;

/* These return a new reference, or NULL with an exception. None means that they have not done it.
 */
typedef object *locked_call(rp_runner *runner, object *const *arguments);

static object *declined(void) {
  py.Py_IncRef(py.none);
  return py.none;
}

static bool call_method(object *bound) {
  object *result = py.PyObject_CallNoArgs(bound);
  py.Py_DecRef(result);
  return result != NULL;
}

static object *under_lock(object *const *arguments, locked_call *call) {
  const shortcut *self = py.PyLong_AsVoidPtr(arguments[0]);
  call_lock *lock = self->lock;
  if (!call_method(lock->acquire)) return NULL;
  const bool was_taken = lock->is_taken;
  lock->is_taken = true;
  object *result = was_taken || !self->runner ? declined() : call(self->runner, arguments + 1);
  lock->is_taken = was_taken;
  object *type, *value, *traceback;
  if (!result) py.PyErr_Fetch(&type, &value, &traceback);
  call_method(lock->release);
  if (!result) py.PyErr_Restore(type, value, traceback);
  return result;
}

/* ---- Arrays ---- */

static array_fields *fields_of(object *array) {
  return (array_fields *)((char *)array + py.head_bytes);
}

/* Copies an ndarray of just the tensor's type, shape and layout. */
static bool copy_in(const rp_tensor *tensor, object *value) {
  const array_fields *array = fields_of(value);
  if (((object *const *)array)[-1] != py.array_type || array->dtype != py.dtypes[tensor->type] ||
      !(array->flags & ARRAY_C_CONTIGUOUS) || array->rank != tensor->shape.rank || !tensor->data ||
      tensor->is_constant)
    return false;
  for (int axis = 0; axis < array->rank; axis++) {
    if (array->dims[axis] != tensor->shape.dims[axis]) return false;
  }
  memmove(tensor->data, array->data, tensor->bytes);
  return true;
}

static object *copy_out(const rp_tensor *tensor) {
  intptr_t dims[RP_MAX_RANK];
  for (int axis = 0; axis < tensor->shape.rank; axis++) dims[axis] = tensor->shape.dims[axis];
  py.Py_IncRef(py.dtypes[tensor->type]);
  object *array = py.PyArray_NewFromDescr(py.array_type, py.dtypes[tensor->type],
                                          tensor->shape.rank, dims, NULL, NULL, 0, NULL);
  if (array && tensor->bytes) memcpy(fields_of(array)->data, tensor->data, tensor->bytes);
  return array;
}

static const rp_tensor *find_tensor(const rp_runner *runner, object *given) {
  const long number = py.PyLong_AsLong(given);
  if (number == -1) py.PyErr_Clear();
  const rp_tensor *tensor;
  return number == (int)number && py.rp_runner_tensor(runner, (int)number, &tensor) == RP_OK
             ? tensor
             : NULL;
}

/* ---- Long calls ---- */

bool redpoll_python_poll(void *user) {
  (void)user;
  if (py.PyThread_get_thread_ident() != py.main_thread) return false;
  const int state = py.PyGILState_Ensure();
  const bool has_raised = py.PyErr_Occurred() || py.PyErr_CheckSignals() != 0;
  py.PyGILState_Release(state);
  return has_raised;
}

/* Gives -1 if a signal's handler has raised an exception. */
static long without_gil(rp_status (*call)(rp_runner *), rp_runner *runner) {
  void *thread = py.PyEval_SaveThread();
  const rp_status status = call(runner);
  py.PyEval_RestoreThread(thread);
  return py.PyErr_Occurred() ? -1 : (long)status;
}

static object *as_result(long status) { return status < 0 ? NULL : py.PyLong_FromLong(status); }

/* ---- The functions ---- */

static object *set_tensor(rp_runner *runner, object *const *arguments) {
  const rp_tensor *tensor = find_tensor(runner, arguments[0]);
  return tensor && copy_in(tensor, arguments[1]) ? as_result(RP_OK) : declined();
}

static object *get_tensor(rp_runner *runner, object *const *arguments) {
  const rp_tensor *tensor = find_tensor(runner, arguments[0]);
  const bool is_plain = tensor && py.dtypes[tensor->type] && tensor->shape.rank && tensor->data &&
                        !tensor->is_constant;
  return is_plain ? copy_out(tensor) : declined();
}

static object *invoke_unless(rp_runner *runner, object *const *arguments) {
  if (py.PyObject_IsTrue(arguments[0])) return declined();
  return as_result(without_gil(py.rp_runner_invoke, runner));
}

static object *copy_outputs(const rp_runner *runner) {
  const int count = py.rp_runner_output_count(runner);
  object *all = py.PyTuple_New(count);
  for (int i = 0; all && i < count; i++) {
    object *each = copy_out(py.rp_runner_output(runner, i));
    if (!each) py.Py_DecRef(all);
    if (!each) return NULL;
    py.PyTuple_SetItem(all, i, each);
  }
  return all;
}

static object *call(rp_runner *runner, object *const *arguments) {
  const int count = py.rp_runner_input_count(runner);
  if (py.PyTuple_Size(arguments[0]) != count) return declined();
  for (int i = 0; i < py.rp_runner_output_count(runner); i++) {
    if (!py.dtypes[py.rp_runner_output(runner, i)->type]) return declined();
  }
  for (int i = 0; i < count; i++) {
    if (!copy_in(py.rp_runner_input(runner, i), py.PyTuple_GetItem(arguments[0], i)))
      return declined();
  }
  const long status = without_gil(py.rp_runner_invoke, runner);
  return status == RP_OK ? copy_outputs(runner) : as_result(status);
}

/* Only the package calls these, so their arguments are not counted. */
#define FUNCTION(name, result)                                                          \
  static object *enter_##name(object *self, object *const *arguments, intptr_t count) { \
    (void)self, (void)count;                                                            \
    return result;                                                                      \
  }
FUNCTION(prepare, as_result(without_gil(py.rp_runner_prepare, py.PyLong_AsVoidPtr(*arguments))))
FUNCTION(invoke, as_result(without_gil(py.rp_runner_invoke, py.PyLong_AsVoidPtr(*arguments))))
FUNCTION(call_runner, call(py.PyLong_AsVoidPtr(*arguments), arguments + 1))
FUNCTION(set_tensor, under_lock(arguments, set_tensor))
FUNCTION(get_tensor, under_lock(arguments, get_tensor))
FUNCTION(invoke_unless, under_lock(arguments, invoke_unless))
FUNCTION(call, under_lock(arguments, call))

python_abi *redpoll_python_abi(void) { return &py; }

object *redpoll_python_function(const char *name) {
#define METHOD(name) \
  { #name, enter_##name, METHOD_FASTCALL, NULL }
  static const method methods[] = {METHOD(prepare),    METHOD(invoke),        METHOD(set_tensor),
                                   METHOD(get_tensor), METHOD(invoke_unless), METHOD(call),
                                   METHOD(call_runner)};
  const method *found = methods;
  while (strcmp(found->name, name) != 0) found++;
  return py.PyCFunction_NewEx(found, NULL, NULL);
}
