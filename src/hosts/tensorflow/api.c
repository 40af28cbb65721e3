#include "hosts/tensorflow/api.h"

#include "base/system.h"
#include "format/node_def.h"
#include "hosts/hosted_node.h"

rp_tf_api rp_tf;

/* Within TF_LoadLibrary, a definition that TensorFlow rejects becomes an exception. Anywhere else
 * it aborts the process, and nothing in the C API tells the two apart. */
const char *rp_tf_find_loader(void) { return rp_calling_library("TF_LoadLibrary"); }

rp_status rp_tf_connect(const char *library_path) {
#define NAME_AND_OFFSET(result, name, ...) {"TF_" #name, offsetof(rp_tf_api, name)},
  static const struct {
    const char *name;
    size_t offset;
  } functions[] = {RP_TF_FUNCTIONS(NAME_AND_OFFSET)};
  rp_library *library;
  RP_TRY(rp_library_open(library_path, &library));
  for (size_t i = 0; i < RP_LENGTH(functions); i++) {
    rp_function *function = rp_library_function(library, functions[i].name);
    RP_SUPPORT(function, "this TensorFlow has no function %s", functions[i].name);
    memcpy((char *)&rp_tf + functions[i].offset, (const void *)&function, sizeof function);
  }
  return RP_OK;
}

rp_status rp_tf_check(const TF_Status *status) {
  const int code = rp_tf.GetCode(status);
  if (code == TF_OK) return RP_OK;
  return RP_FAIL(code == TF_RESOURCE_EXHAUSTED ? RP_OUT_OF_MEMORY : RP_INVALID, "%s",
                 rp_tf.Message(status));
}

void rp_tf_report(const rp_op *op, rp_status result, TF_Status *status) {
  const int code = result == RP_OUT_OF_MEMORY ? TF_RESOURCE_EXHAUSTED
                   : result == RP_UNSUPPORTED ? TF_UNIMPLEMENTED
                                              : TF_INVALID_ARGUMENT;
  char text[RP_HOSTED_MESSAGE_BYTES];
  rp_hosted_message(op, text);
  rp_tf.SetStatus(status, code, text);
}

/* TensorFlow does not pack the types below a byte. */
rp_status rp_tf_read_type(int data_type, rp_type *type) {
  RP_SUPPORT(
      rp_type_from_tensorflow(data_type, type) && rp_type_in(*type, RP_PLAIN_TYPES | RP_T(STRING)),
      "a plug-in cannot take TensorFlow's type %d", data_type);
  return RP_OK;
}
