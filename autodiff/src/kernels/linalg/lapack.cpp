#include "kernels/linalg/lapack.hpp"

#include <cblas.h>

#include <vector>

namespace {

// Fortran's calling convention, which every LAPACK has: each character's length comes last.
template <class T>
using Potrf = void(const char* uplo, const int* n, T* a, const int* lda, int* info, std::size_t);
template <class T>
using Getrf = void(const int* m, const int* n, T* a, const int* lda, int* ipiv, int* info);
template <class T>
using Syevd = void(const char* jobz, const char* uplo, const int* n, T* a, const int* lda, T* w,
                   T* work, const int* lwork, int* iwork, const int* liwork, int* info, std::size_t,
                   std::size_t);
template <class T>
using Gesdd = void(const char* jobz, const int* m, const int* n, T* a, const int* lda, T* s, T* u,
                   const int* ldu, T* vt, const int* ldvt, T* work, const int* lwork, int* iwork,
                   int* info, std::size_t);

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Getrf<float> sgetrf_;
Getrf<double> dgetrf_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
Gesdd<float> sgesdd_;
Gesdd<double> dgesdd_;
}
// NOLINTEND(readability-identifier-naming)

namespace switchback::detail {
namespace {

template <class T>
constexpr auto routine(auto* for_float, auto* for_double) {
  if constexpr (std::same_as<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

/// The operations refuse matrices whose sizes would not fit.
int to_int(std::size_t size) {
  return static_cast<int>(size);
}

CBLAS_TRANSPOSE to_cblas(Read read) {
  return read == Read::transposed ? CblasTrans : CblasNoTrans;
}

/// As the size of a workspace, this asks how large it should be.
constexpr int size_query = -1;

/// LAPACK reports the size as a T, which may have been rounded down.
template <class T>
std::vector<T> workspace(T reported_size) {
  const T size = std::nextafter(reported_size, std::numeric_limits<T>::max());
  return std::vector<T>(static_cast<std::size_t>(size));
}

}  // namespace

template <class T>
void Lapack<T>::add_product(Block<T> C, T scale, Block<const T> A, Read read_a, Block<const T> B,
                            Read read_b, ProductSize size) {
  const auto gemm = routine<T>(cblas_sgemm, cblas_dgemm);
  gemm(CblasRowMajor, to_cblas(read_a), to_cblas(read_b), to_int(size.rows), to_int(size.columns),
       to_int(size.depth), scale, A.data, to_int(A.stride), B.data, to_int(B.stride), 1, C.data,
       to_int(C.stride));
}

template <class T>
void Lapack<T>::solve_triangular(Block<const T> A, TriangularSystem system, Block<T> B,
                                 std::size_t rows, std::size_t columns) {
  const CBLAS_UPLO triangle = system.is_upper ? CblasUpper : CblasLower;
  const CBLAS_DIAG diagonal = system.has_unit_diagonal ? CblasUnit : CblasNonUnit;
  if (columns == 1) {
    const auto trsv = routine<T>(cblas_strsv, cblas_dtrsv);
    trsv(CblasRowMajor, triangle, to_cblas(system.read), diagonal, to_int(rows), A.data,
         to_int(A.stride), B.data, to_int(B.stride));
    return;
  }
  const auto trsm = routine<T>(cblas_strsm, cblas_dtrsm);
  trsm(CblasRowMajor, CblasLeft, triangle, to_cblas(system.read), diagonal, to_int(rows),
       to_int(columns), 1, A.data, to_int(A.stride), B.data, to_int(B.stride));
}

template <class T>
std::size_t Lapack<T>::cholesky(Block<T> matrix, std::size_t n) {
  const int stride = to_int(matrix.stride);
  const int order = to_int(n);
  int failed_at = 0;
  routine<T>(spotrf_, dpotrf_)("L", &order, matrix.data, &stride, &failed_at, 1);
  return failed_at == 0 ? n : static_cast<std::size_t>(failed_at) - 1;
}

template <class T>
void Lapack<T>::lu(T* matrix, std::span<T> swaps) {
  const int order = to_int(swaps.size());
  std::vector<int> pivots(swaps.size());
  int first_zero = 0;  // the factors are complete all the same
  routine<T>(sgetrf_, dgetrf_)(&order, &order, matrix, &order, pivots.data(), &first_zero);
  std::ranges::transform(pivots, swaps.begin(), [](int row) { return static_cast<T>(row - 1); });
}

template <class T>
bool Lapack<T>::eigh(T* matrix, std::span<T> values, bool wants_vectors) {
  const int order = to_int(values.size());
  int info = 0;
  const auto syevd = [&](T* work, int work_size, int* integers, int integer_count) {
    routine<T>(ssyevd_, dsyevd_)(wants_vectors ? "V" : "N", "U", &order, matrix, &order,
                                 values.data(), work, &work_size, integers, &integer_count, &info,
                                 1, 1);
  };
  T work_size = 0;
  int integer_count = 0;
  syevd(&work_size, size_query, &integer_count, size_query);
  std::vector<T> work = workspace(work_size);
  std::vector<int> integers(static_cast<std::size_t>(integer_count));
  syevd(work.data(), to_int(work.size()), integers.data(), integer_count);
  return info == 0;
}

template <class T>
bool Lapack<T>::svd(T* matrix, std::size_t rows, std::size_t columns, T* values, T* left,
                    T* right_transposed) {
  // A' = V diag(s) U', so the two sides change places.
  const int m = to_int(columns);
  const int n = to_int(rows);
  const int count = std::min(m, n);
  std::vector<int> integers(8 * std::min(rows, columns));
  int info = 0;
  const auto gesdd = [&](T* work, int work_size) {
    routine<T>(sgesdd_, dgesdd_)(left == nullptr ? "N" : "S", &m, &n, matrix, &m, values,
                                 right_transposed, &m, left, &count, work, &work_size,
                                 integers.data(), &info, 1);
  };
  T work_size = 0;
  gesdd(&work_size, size_query);
  std::vector<T> work = workspace(work_size);
  gesdd(work.data(), to_int(work.size()));
  return info == 0;
}

template struct Lapack<float>;
template struct Lapack<double>;

}  // namespace switchback::detail
