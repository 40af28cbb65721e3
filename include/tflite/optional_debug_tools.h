/* Shows an interpreter's graph. `redpoll inspect` tells more. */
#ifndef REDPOLL_TFLITE_OPTIONAL_DEBUG_TOOLS_H
#define REDPOLL_TFLITE_OPTIONAL_DEBUG_TOOLS_H

#include <cstdio>

#include "tflite/interpreter.h"

namespace tflite {

/* It leaves out inner tensors, since to ask for one would keep it from being fused. */
inline void PrintInterpreterState(const Interpreter *interpreter) {
  std::printf("The interpreter has %zu tensors and %zu nodes\n", interpreter->tensors_size(),
              interpreter->nodes_size());
  for (const bool are_inputs : {true, false}) {
    for (const int number : are_inputs ? interpreter->inputs() : interpreter->outputs()) {
      const TfLiteTensor *tensor = TfLiteInterpreterGetTensor(interpreter->handle_, number);
      if (!tensor) continue;
      std::printf("%-6s %4d %s: %s [", are_inputs ? "Input" : "Output", number, tensor->name,
                  TfLiteTypeGetName(tensor->type));
      for (int axis = 0; axis < tensor->dims->size; axis++)
        std::printf(axis ? ", %d" : "%d", tensor->dims->data[axis]);
      std::printf("], %zu bytes\n", tensor->bytes);
    }
  }
  for (int i = 0; const char *name = RedpollInterpreterGetOperatorName(interpreter->handle_, i);
       i++)
    std::printf("%-6s %4d %s\n", "Node", i, name);
}

}  // namespace tflite

#endif
