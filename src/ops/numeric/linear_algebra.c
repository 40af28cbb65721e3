/* Decompositions of the matrices in a tensor's last two axes, and the systems that they solve. All
 * compute in double. */
#include <math.h>

#include "ops/portable/portable.h"

enum { MATRIX, RIGHT_SIDES };

typedef struct matrix {
  double *at;
  size_t rows, columns;
} matrix;

static double *row_of(matrix m, size_t row) { return m.at + row * m.columns; }

static rp_status make(rp_op_context *context, size_t rows, size_t columns, matrix *made) {
  *made = (matrix){rp_op_allocate(context, rp_size_multiply(rows, columns), sizeof(double)), rows,
                   columns};
  RP_HAVE(made->at);
  return RP_OK;
}

static rp_status make_like(rp_op_context *context, const rp_tensor *tensor, matrix *made) {
  return make(context, (size_t)rp_tensor_dim(tensor, -2), (size_t)rp_tensor_dim(tensor, -1), made);
}

static void load(matrix m, const rp_tensor *tensor, size_t index, bool transposes) {
  for (size_t i = 0; i < m.rows; i++) {
    for (size_t j = 0; j < m.columns; j++)
      row_of(m, i)[j] = rp_real_at(
          tensor, index * m.rows * m.columns + (transposes ? j * m.rows + i : i * m.columns + j));
  }
}

/* Stores the first rows, as many as the tensor's matrices have. */
static void store(matrix m, const rp_tensor *tensor, size_t index) {
  const size_t count = (size_t)rp_tensor_dim(tensor, -2) * m.columns;
  for (size_t i = 0; i < count; i++) rp_set_real(tensor, index * count + i, m.at[i]);
}

static void set_identity(matrix m) {
  for (size_t i = 0; i < m.rows * m.columns; i++) m.at[i] = i / m.columns == i % m.columns;
}

static void subtract_row(matrix m, size_t to, size_t from, double factor, size_t first) {
  double *restrict target = row_of(m, to);
  const double *restrict source = row_of(m, from);
  for (size_t j = first; j < m.columns; j++) target[j] -= factor * source[j];
}

static void swap_rows(matrix m, size_t a, size_t b) {
  for (size_t j = 0; j < m.columns; j++) {
    const double moved = row_of(m, a)[j];
    row_of(m, a)[j] = row_of(m, b)[j];
    row_of(m, b)[j] = moved;
  }
}

static rp_shape batch_of(const rp_tensor *tensor) {
  rp_shape shape = tensor->shape;
  shape.rank -= 2;
  return shape;
}

static size_t count_matrices(const rp_tensor *tensor) {
  return rp_shape_span(&tensor->shape, 0, tensor->shape.rank - 2);
}

static rp_status expect_matrices(rp_op_context *context, int index, bool are_square) {
  const rp_tensor *input = context->inputs[index];
  RP_OP_CHECK(context, input->shape.rank >= 2, "input %d has rank %d, so it holds no matrix", index,
              input->shape.rank);
  RP_OP_CHECK(context, !are_square || rp_tensor_dim(input, -2) == rp_tensor_dim(input, -1),
              "the matrix is %d by %d, but must be square", rp_tensor_dim(input, -2),
              rp_tensor_dim(input, -1));
  return RP_OK;
}

/* ---- Determinants and systems ---- */

/* Gaussian elimination with partial pivoting, which leaves `a` upper triangular and does the same
 * to the rows of `b`. Returns the sign of the permutation. */
static double eliminate(const rp_op_context *context, matrix a, matrix b) {
  double sign = 1;
  for (size_t k = 0; k < a.rows && !rp_op_must_stop(context); k++) {
    size_t pivot = k;
    for (size_t i = k + 1; i < a.rows; i++) {
      if (fabs(row_of(a, i)[k]) > fabs(row_of(a, pivot)[k])) pivot = i;
    }
    swap_rows(a, k, pivot);
    swap_rows(b, k, pivot);
    if (pivot != k) sign = -sign;
    for (size_t i = k + 1; i < a.rows && row_of(a, k)[k] != 0; i++) {
      const double factor = row_of(a, i)[k] / row_of(a, k)[k];
      subtract_row(a, i, k, factor, k);
      subtract_row(b, i, k, factor, 0);
    }
  }
  return sign;
}

static rp_status substitute(rp_op_context *context, matrix a, bool is_lower, matrix b) {
  for (size_t step = 0; step < a.rows && !rp_op_must_stop(context); step++) {
    const size_t i = is_lower ? step : a.rows - 1 - step;
    RP_OP_CHECK(context, row_of(a, i)[i] != 0, "the matrix is not invertible");
    for (size_t k = is_lower ? 0 : i + 1; k < (is_lower ? i : a.rows); k++)
      subtract_row(b, i, k, row_of(a, i)[k], 0);
    for (size_t j = 0; j < b.columns; j++) row_of(b, i)[j] /= row_of(a, i)[i];
  }
  return RP_OK;
}

static rp_status infer_determinant(rp_op_context *context) {
  RP_TRY(expect_matrices(context, MATRIX, true));
  const rp_shape batch = batch_of(context->inputs[MATRIX]);
  for (int i = 0; i < context->output_count; i++) RP_TRY(rp_op_set_shape(context, i, &batch));
  return RP_OK;
}

/* With two outputs, those are the sign and the logarithm. */
static rp_status invoke_determinant(rp_op_context *context) {
  matrix a;
  RP_TRY(make_like(context, context->inputs[MATRIX], &a));
  for (size_t index = 0; index < rp_count(context->outputs[0]); index++) {
    load(a, context->inputs[MATRIX], index, false);
    double product = eliminate(context, a, (matrix){a.at, a.rows, 0}), logarithm = 0;
    for (size_t i = 0; i < a.rows; i++) {
      const double pivot = row_of(a, i)[i];
      product *= context->output_count == 1 ? pivot : (pivot > 0) - (pivot < 0);
      logarithm += log(fabs(pivot));
    }
    rp_set_real(context->outputs[0], index, product);
    if (context->output_count == 2) rp_set_real(context->outputs[1], index, logarithm);
  }
  return RP_OK;
}

static rp_status infer_square(rp_op_context *context) {
  RP_TRY(expect_matrices(context, MATRIX, true));
  return rp_infer_same_shape(context);
}

static rp_status infer_solve(rp_op_context *context) {
  const rp_tensor *left = context->inputs[MATRIX], *right = context->inputs[RIGHT_SIDES];
  RP_TRY(expect_matrices(context, MATRIX, true));
  RP_TRY(expect_matrices(context, RIGHT_SIDES, false));
  RP_OP_CHECK(context, rp_tensor_dim(left, -2) == rp_tensor_dim(right, -2),
              "the matrix has %d rows, but the right side %d", rp_tensor_dim(left, -2),
              rp_tensor_dim(right, -2));
  rp_shape shape = left->shape;
  shape.dims[shape.rank - 1] = 1;
  RP_TRY(rp_broadcast_with(context, &shape, &right->shape));
  return rp_op_set_shape(context, 0, &shape);
}

/* Without right sides it inverts. `lower` is NULL unless the matrix is triangular. */
static rp_status solve(rp_op_context *context, const bool *lower) {
  const rp_tensor *left = context->inputs[MATRIX],
                  *right = context->inputs[context->input_count - 1], *output = context->outputs[0];
  const rp_shape lefts = batch_of(left), rights = batch_of(right), all = batch_of(output);
  bool is_adjoint;
  matrix a, b;
  RP_TRY(rp_op_attr_bool(context, "adjoint", &is_adjoint));
  RP_TRY(make_like(context, left, &a));
  RP_TRY(make_like(context, right, &b));
  for (size_t index = 0; output->bytes > 0 && index < count_matrices(output); index++) {
    load(a, left, rp_broadcast_source(&lefts, &all, index), is_adjoint);
    if (context->input_count == 1) set_identity(b);
    if (context->input_count == 2) load(b, right, rp_broadcast_source(&rights, &all, index), false);
    if (!lower) eliminate(context, a, b);
    RP_TRY(substitute(context, a, lower && *lower != is_adjoint, b));
    store(b, output, index);
  }
  return RP_OK;
}

static rp_status invoke_solve(rp_op_context *context) { return solve(context, NULL); }

static rp_status invoke_triangular_solve(rp_op_context *context) {
  bool is_lower;
  RP_TRY(rp_op_attr_bool(context, "lower", &is_lower));
  return solve(context, &is_lower);
}

/* ---- Cholesky and QR ---- */

static bool factor_lower(const rp_op_context *context, matrix a) {
  for (size_t i = 0; i < a.rows && !rp_op_must_stop(context); i++) {
    for (size_t j = 0; j <= i; j++) {
      double rest = row_of(a, i)[j];
      for (size_t k = 0; k < j; k++) rest -= row_of(a, i)[k] * row_of(a, j)[k];
      if (j == i && rest <= 0) return false;
      row_of(a, i)[j] = j == i ? sqrt(rest) : rest / row_of(a, j)[j];
    }
  }
  return true;
}

static rp_status invoke_cholesky(rp_op_context *context) {
  matrix a;
  RP_TRY(make_like(context, context->inputs[MATRIX], &a));
  for (size_t index = 0; a.rows > 0 && index < count_matrices(context->outputs[0]); index++) {
    load(a, context->inputs[MATRIX], index, false);
    const bool is_definite = factor_lower(context, a);
    for (size_t i = 0; i < a.rows * a.rows; i++)
      a.at[i] = i % a.rows > i / a.rows ? 0 : is_definite ? a.at[i] : NAN;
    store(a, context->outputs[0], index);
  }
  return RP_OK;
}

static rp_status infer_qr(rp_op_context *context) {
  bool is_full;
  RP_TRY(expect_matrices(context, MATRIX, false));
  RP_TRY(rp_op_attr_bool(context, "full_matrices", &is_full));
  rp_shape q = context->inputs[MATRIX]->shape, r = q;
  const int32_t rows = q.dims[q.rank - 2], columns = q.dims[q.rank - 1];
  q.dims[q.rank - 1] = r.dims[r.rank - 2] = is_full ? rows : RP_MIN(rows, columns);
  RP_TRY(rp_op_set_shape(context, 0, &q));
  return rp_op_set_shape(context, 1, &r);
}

/* Applies the Householder reflection whose vector is in a row of `normals`, and is zero before
 * `first`. */
static void reflect(matrix m, matrix normals, size_t first) {
  const double *normal = row_of(normals, first);
  for (size_t j = first; j < m.columns; j++) {
    double product = 0;
    for (size_t i = first; i < m.rows; i++) product += normal[i] * row_of(m, i)[j];
    for (size_t i = first; i < m.rows; i++) row_of(m, i)[j] -= product * normal[i];
  }
}

/* The signs are LAPACK's and TensorFlow's: a column's new top has the opposite sign of its old one.
 */
static void clear_column(matrix r, matrix normals, size_t k) {
  double *normal = row_of(normals, k), tail = 0;
  for (size_t i = k + 1; i < r.rows; i++) tail = hypot(tail, row_of(r, i)[k]);
  const double top = row_of(r, k)[k], length = top >= 0 ? hypot(top, tail) : -hypot(top, tail);
  const double scale = tail == 0 ? 0 : sqrt(2) / hypot(top + length, tail);
  for (size_t i = k; i < r.rows; i++) normal[i] = (i == k ? top + length : row_of(r, i)[k]) * scale;
  reflect(r, normals, k);
  for (size_t i = k + 1; i < r.rows; i++) row_of(r, i)[k] = 0;
}

static rp_status invoke_qr(rp_op_context *context) {
  matrix q, r, normals;
  RP_TRY(make_like(context, context->outputs[0], &q));
  RP_TRY(make_like(context, context->inputs[MATRIX], &r));
  RP_TRY(make(context, RP_MIN(r.rows, r.columns), r.rows, &normals));
  for (size_t index = 0; q.rows * q.columns > 0 && index < count_matrices(context->outputs[0]);
       index++) {
    load(r, context->inputs[MATRIX], index, false);
    set_identity(q);
    for (size_t k = 0; k < normals.rows && !rp_op_must_stop(context); k++)
      clear_column(r, normals, k);
    for (size_t k = normals.rows; k-- > 0 && !rp_op_must_stop(context);) reflect(q, normals, k);
    store(q, context->outputs[0], index);
    store(r, context->outputs[1], index);
  }
  return RP_OK;
}

#define OPERATOR(op_name, more_attrs, more_inputs, results, shapes, values, text) \
  {                                                                               \
    .op = {.size = sizeof(rp_op),                                                 \
           .name = (op_name),                                                     \
           .attrs = "T: {half, bfloat16, float, double}" more_attrs,              \
           .inputs = "input: T" more_inputs,                                      \
           .outputs = (results),                                                  \
           .infer = (shapes),                                                     \
           .invoke = (values)},                                                   \
    .types = RP_FLOAT_TYPES, .notes = (text)                                      \
  }

#define ADJOINT "; adjoint: bool = false"

const rp_operator rp_op_matrix_determinant =
    OPERATOR("MatrixDeterminant", "", "", "output: T", infer_determinant, invoke_determinant, NULL);
const rp_operator rp_op_log_matrix_determinant =
    OPERATOR("LogMatrixDeterminant", "", "", "sign: T; log_abs_determinant: T", infer_determinant,
             invoke_determinant, NULL);
const rp_operator rp_op_matrix_inverse =
    OPERATOR("MatrixInverse", ADJOINT, "", "output: T", infer_square, invoke_solve, NULL);
const rp_operator rp_op_matrix_solve =
    OPERATOR("MatrixSolve", ADJOINT, "; rhs: T", "output: T", infer_solve, invoke_solve, NULL);
const rp_operator rp_op_matrix_triangular_solve =
    OPERATOR("MatrixTriangularSolve", ADJOINT "; lower: bool = true", "; rhs: T", "output: T",
             infer_solve, invoke_triangular_solve, "A zero on the diagonal is an error.");
const rp_operator rp_op_cholesky =
    OPERATOR("Cholesky", "", "", "output: T", infer_square, invoke_cholesky,
             "As in TensorFlow, a matrix that is not positive definite gives NaN.");
const rp_operator rp_op_qr =
    OPERATOR("Qr", "; full_matrices: bool = false", "", "q: T; r: T", infer_qr, invoke_qr, NULL);
