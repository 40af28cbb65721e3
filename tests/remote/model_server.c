/* model_server MODEL THREADS [float16]
 *
 * Calls a model for a process that cannot load the library: conform_remote.py. A request on stdin
 * is a list of inputs, and its answer on stdout the list of outputs. A list is a count and then the
 * tensors, and a tensor its rank, dimensions, byte size and bytes; an output has its type before
 * that. Numbers are int32. Exits with 1 if the library reports an error. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#endif

#include "tflite/c/c_api_experimental.h"
#include "tflite/delegates/xnnpack/xnnpack_delegate.h"

enum { MAX_RANK = 32, EXIT_REFUSED = 1, EXIT_BROKEN = 2 };

typedef struct input {
  size_t size;
  char *bytes;
} input;

static void require(bool holds, int exit_code) {
  if (!holds) exit(exit_code);
}

static void receive(void *to, size_t size) {
  require(fread(to, 1, size, stdin) == size, EXIT_BROKEN);
}

static int32_t receive_number(void) {
  int32_t number = 0;
  receive(&number, sizeof number);
  return number;
}

static void send_number(int32_t number) { fwrite(&number, sizeof number, 1, stdout); }

/* Returns whether that changed the input's shape. */
static bool receive_shape(TfLiteInterpreter *interpreter, int32_t index) {
  const TfLiteTensor *tensor = TfLiteInterpreterGetInputTensor(interpreter, index);
  const int32_t rank = receive_number();
  require(rank <= MAX_RANK, EXIT_BROKEN);
  int dims[MAX_RANK];
  bool differs = rank != TfLiteTensorNumDims(tensor);
  for (int32_t axis = 0; axis < rank; axis++) {
    dims[axis] = receive_number();
    differs = differs || dims[axis] != TfLiteTensorDim(tensor, axis);
  }
  if (differs)
    require(TfLiteInterpreterResizeInputTensor(interpreter, index, dims, rank) == kTfLiteOk,
            EXIT_REFUSED);
  return differs;
}

static void receive_inputs(TfLiteInterpreter *interpreter, int32_t count, bool must_allocate) {
  input *inputs = calloc((size_t)count + 1, sizeof *inputs);
  require(inputs != NULL, EXIT_BROKEN);
  for (int32_t i = 0; i < count; i++) {
    must_allocate |= receive_shape(interpreter, i);
    inputs[i].size = (size_t)receive_number();
    inputs[i].bytes = malloc(inputs[i].size + 1);
    require(inputs[i].bytes != NULL, EXIT_BROKEN);
    receive(inputs[i].bytes, inputs[i].size);
  }
  if (must_allocate)
    require(TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteOk, EXIT_REFUSED);
  for (int32_t i = 0; i < count; i++) {
    TfLiteTensor *tensor = TfLiteInterpreterGetInputTensor(interpreter, i);
    if (TfLiteTensorType(tensor) == kTfLiteString) TfLiteTensorRealloc(inputs[i].size, tensor);
    if (inputs[i].size)
      require(TfLiteTensorCopyFromBuffer(tensor, inputs[i].bytes, inputs[i].size) == kTfLiteOk,
              EXIT_REFUSED);
    free(inputs[i].bytes);
  }
  free(inputs);
}

static void send_outputs(const TfLiteInterpreter *interpreter) {
  const int32_t count = TfLiteInterpreterGetOutputTensorCount(interpreter);
  send_number(count);
  for (int32_t i = 0; i < count; i++) {
    const TfLiteTensor *tensor = TfLiteInterpreterGetOutputTensor(interpreter, i);
    const size_t size = TfLiteTensorByteSize(tensor);
    send_number((int32_t)TfLiteTensorType(tensor));
    send_number(TfLiteTensorNumDims(tensor));
    for (int32_t axis = 0; axis < TfLiteTensorNumDims(tensor); axis++)
      send_number(TfLiteTensorDim(tensor, axis));
    send_number((int32_t)size);
    if (size) fwrite(TfLiteTensorData(tensor), 1, size, stdout);
  }
  fflush(stdout);
}

int main(int argc, char **argv) {
  require(argc == 3 || argc == 4, EXIT_BROKEN);
#if defined(_WIN32)
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  TfLiteModel *model = TfLiteModelCreateFromFile(argv[1]);
  require(model != NULL, EXIT_REFUSED);
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetNumThreads(options, (int32_t)strtol(argv[2], NULL, 10));
  TfLiteXNNPackDelegateOptions chosen = TfLiteXNNPackDelegateOptionsDefault();
  if (argc == 4) chosen.flags |= TFLITE_XNNPACK_DELEGATE_FLAG_FORCE_FP16;
  TfLiteDelegate *delegate = TfLiteXNNPackDelegateCreate(&chosen);
  TfLiteInterpreterOptionsAddDelegate(options, delegate);
  TfLiteInterpreter *interpreter = TfLiteInterpreterCreate(model, options);
  require(interpreter != NULL, EXIT_REFUSED);
  int32_t count = 0;
  for (bool is_first = true; fread(&count, sizeof count, 1, stdin) == 1; is_first = false) {
    receive_inputs(interpreter, count, is_first);
    require(TfLiteInterpreterInvoke(interpreter) == kTfLiteOk, EXIT_REFUSED);
    send_outputs(interpreter);
  }
  TfLiteInterpreterDelete(interpreter);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteXNNPackDelegateDelete(delegate);
  TfLiteModelDelete(model);
  return 0;
}
