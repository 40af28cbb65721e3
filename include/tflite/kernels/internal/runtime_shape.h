/* A shape as a kernel's loops use it. */
#ifndef REDPOLL_TFLITE_KERNELS_INTERNAL_RUNTIME_SHAPE_H
#define REDPOLL_TFLITE_KERNELS_INTERNAL_RUNTIME_SHAPE_H

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "tflite/kernels/internal/compatibility.h"

namespace tflite {

class RuntimeShape {
 public:
  RuntimeShape() = default;
  explicit RuntimeShape(int rank, int32_t each = 0) : dims_(static_cast<size_t>(rank), each) {}
  RuntimeShape(int rank, const int32_t *dims) : dims_(dims, dims + rank) {}
  RuntimeShape(std::initializer_list<int> dims) : dims_(dims.begin(), dims.end()) {}

  /* With ones in front, up to that rank. */
  static RuntimeShape ExtendedShape(int rank, const RuntimeShape &shape) {
    TFLITE_CHECK_GE(rank, shape.DimensionsCount());
    RuntimeShape longer(rank, 1);
    std::copy_backward(shape.dims_.begin(), shape.dims_.end(), longer.dims_.end());
    return longer;
  }

  int32_t DimensionsCount() const { return static_cast<int32_t>(dims_.size()); }
  int32_t Dims(int axis) const { return dims_[static_cast<size_t>(axis)]; }
  void SetDim(int axis, int32_t size) { dims_[static_cast<size_t>(axis)] = size; }
  int32_t *DimsData() { return dims_.data(); }
  const int32_t *DimsData() const { return dims_.data(); }
  void Resize(int rank) { dims_.resize(static_cast<size_t>(rank)); }
  void ReplaceWith(int rank, const int32_t *dims) { *this = RuntimeShape(rank, dims); }

  int FlatSize() const {
    int count = 1;
    for (const int32_t size : dims_) count *= size;
    return count;
  }

  bool operator==(const RuntimeShape &other) const { return dims_ == other.dims_; }
  bool operator!=(const RuntimeShape &other) const { return dims_ != other.dims_; }

 private:
  std::vector<int32_t> dims_;
};

/* The place of an element in a tensor of rank 4. */
inline int Offset(const RuntimeShape &shape, int batch, int row, int column, int channel) {
  TFLITE_DCHECK_EQ(shape.DimensionsCount(), 4);
  return ((batch * shape.Dims(1) + row) * shape.Dims(2) + column) * shape.Dims(3) + channel;
}

/* These give a size on which all the shapes must agree. */
inline int MatchingDim(const RuntimeShape &shape, int axis) { return shape.Dims(axis); }

template <class... Others>
int MatchingDim(const RuntimeShape &shape, int axis, const Others &...others) {
  const int size = MatchingDim(others...);
  TFLITE_DCHECK_EQ(shape.Dims(axis), size);
  return std::min(shape.Dims(axis), size);
}

inline int MatchingFlatSize(const RuntimeShape &shape) { return shape.FlatSize(); }

template <class... Others>
int MatchingFlatSize(const RuntimeShape &shape, const Others &...others) {
  TFLITE_DCHECK_EQ(shape.FlatSize(), MatchingFlatSize(others...));
  return shape.FlatSize();
}

inline int FlatSizeSkipDim(RuntimeShape shape, int axis) {
  shape.SetDim(axis, 1);
  return shape.FlatSize();
}

}  // namespace tflite

#endif
