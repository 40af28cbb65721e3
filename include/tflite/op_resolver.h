/* The custom kernels that a program brings. Redpoll's own operators are always there. */
#ifndef REDPOLL_TFLITE_OP_RESOLVER_H
#define REDPOLL_TFLITE_OP_RESOLVER_H

#include <map>
#include <string>
#include <utility>

#include "tflite/builtin_ops.h"
#include "tflite/c/common.h"

namespace tflite {

class OpResolver {
 public:
  virtual ~OpResolver() = default;
  virtual const TfLiteRegistration *FindOp(const char *name, int version) const = 0;

  /* Whether LiteRT would run this operator on XNNPACK, whatever kernel the program has added. */
  virtual bool PrefersOwnKernel(const char * /*name*/) const { return false; }
};

class MutableOpResolver : public OpResolver {
 public:
  const TfLiteRegistration *FindOp(const char *name, int version) const override {
    const auto found = kernels_.find(std::make_pair(std::string(name), version));
    return found == kernels_.end() ? nullptr : &found->second;
  }

  /* The registration is copied. */
  void AddCustom(const char *name, const TfLiteRegistration *registration, int version = 1) {
    TfLiteRegistration &copy = kernels_[std::make_pair(std::string(name), version)] = *registration;
    copy.builtin_code = kTfLiteBuiltinCustom;
    copy.custom_name = name;
    copy.version = version;
  }

  void AddCustom(const char *name, const TfLiteRegistration *registration, int first, int last) {
    for (int version = first; version <= last; version++) AddCustom(name, registration, version);
  }

  void AddAll(const MutableOpResolver &other) {
    for (const auto &each : other.kernels_) kernels_[each.first] = each.second;
  }

 private:
  std::map<std::pair<std::string, int>, TfLiteRegistration> kernels_;
};

}  // namespace tflite

#endif
