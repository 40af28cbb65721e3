/* The calls of the Python package for which ctypes is too slow. _extension.py describes them. */
#ifndef PYTHON_NATIVE_CALLS_H
#define PYTHON_NATIVE_CALLS_H

#include "python_abi.h"

/* The caller fills this in before it calls anything else. */
RP_API python_abi *redpoll_python_abi(void);

/* A new reference to the built-in function of this name, which must exist. */
RP_API object *redpoll_python_function(const char *name);

/* For rp_interpreter_set_poll. It runs Python's signal handlers, and ends the call if one raises.
 */
RP_API bool redpoll_python_poll(void *user);

#endif
