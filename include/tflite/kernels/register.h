/* The usual resolvers. */
#ifndef REDPOLL_TFLITE_KERNELS_REGISTER_H
#define REDPOLL_TFLITE_KERNELS_REGISTER_H

#include <cstring>

#include "tflite/interpreter_builder.h"
#include "tflite/op_resolver.h"

namespace tflite {

namespace ops {
namespace builtin {

class BuiltinOpResolver : public MutableOpResolver {
 public:
  /* Programs add MediaPipe's plain kernels for these, which are many times slower. */
  bool PrefersOwnKernel(const char *name) const override {
    return !std::strcmp(name, "Convolution2DTransposeBias") ||
           !std::strcmp(name, "MaxPoolingWithArgmax2D") || !std::strcmp(name, "MaxUnpooling2D");
  }
};

class BuiltinOpResolverWithXNNPACK : public BuiltinOpResolver {};

class BuiltinOpResolverWithoutDefaultDelegates : public BuiltinOpResolver {
 public:
  bool PrefersOwnKernel(const char * /*name*/) const override { return false; }
};

}  // namespace builtin
}  // namespace ops

}  // namespace tflite

#endif
