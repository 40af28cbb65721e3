/* Reads and writes string tensors, which hold a count, the offsets of the strings, and their bytes.
 */
#ifndef REDPOLL_TFLITE_STRING_UTIL_H
#define REDPOLL_TFLITE_STRING_UTIL_H

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "tflite/c/common.h"

namespace tflite {

using std::string; /* NOLINT(misc-unused-using-decls): programs use it. */

struct StringRef {
  const char *str;
  size_t len;
};

inline int GetStringCount(const void *block) {
  int32_t count = 0;
  if (block) std::memcpy(&count, block, sizeof count);
  return count;
}
inline int GetStringCount(const TfLiteTensor *tensor) { return GetStringCount(tensor->data.data); }

inline StringRef GetString(const void *block, int index) {
  const char *start = static_cast<const char *>(block);
  int32_t ends[2];
  std::memcpy(ends, start + sizeof *ends * (static_cast<size_t>(index) + 1), sizeof ends);
  return {start + ends[0], static_cast<size_t>(ends[1] - ends[0])};
}
inline StringRef GetString(const TfLiteTensor *tensor, int index) {
  return GetString(tensor->data.data, index);
}

class DynamicBuffer {
 public:
  /* It fails if the tensor would pass 2 GB. */
  TfLiteStatus AddString(const char *text, size_t size) {
    if (size > INT32_MAX - sizeof(int32_t) || BlockBytes() + sizeof(int32_t) + size > INT32_MAX)
      return kTfLiteError;
    bytes_.append(text, size);
    ends_.push_back(bytes_.size());
    return kTfLiteOk;
  }
  TfLiteStatus AddString(const StringRef &text) { return AddString(text.str, text.len); }

  /* It takes ownership of `dims`. Null keeps the tensor's. Without memory, the tensor has no data.
   */
  void WriteToTensor(TfLiteTensor *tensor, TfLiteIntArray *dims) const {
    char *block = static_cast<char *>(std::malloc(BlockBytes()));
    if (block) Write(block);
    TfLiteTensorDataFree(tensor);
    if (dims && dims != tensor->dims) TfLiteIntArrayFree(tensor->dims);
    if (dims) tensor->dims = dims;
    tensor->allocation_type = kTfLiteDynamic;
    tensor->data.raw = block;
    tensor->bytes = block ? BlockBytes() : 0;
  }

  void WriteToTensorAsVector(TfLiteTensor *tensor) const {
    TfLiteIntArray *dims = TfLiteIntArrayCreate(1);
    if (dims) dims->data[0] = static_cast<int>(ends_.size());
    WriteToTensor(tensor, dims);
  }

 private:
  size_t HeadBytes() const { return sizeof(int32_t) * (ends_.size() + 2); }
  size_t BlockBytes() const { return HeadBytes() + bytes_.size(); }

  void Write(char *block) const {
    std::vector<int32_t> head{static_cast<int32_t>(ends_.size()),
                              static_cast<int32_t>(HeadBytes())};
    for (const size_t end : ends_) head.push_back(static_cast<int32_t>(HeadBytes() + end));
    std::memcpy(block, head.data(), HeadBytes());
    std::memcpy(block + HeadBytes(), bytes_.data(), bytes_.size());
  }

  std::string bytes_;
  std::vector<size_t> ends_;
};

}  // namespace tflite

#endif
