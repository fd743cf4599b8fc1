/* Splits a batch over MPI ranks, one GPU each: rank 0 deals out the matrices and gathers their eigenvalues.
 * Build with -DWITH_CUDA and the CUDA runtime to spread a node's ranks over its GPUs. */
#include <bdsolve.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum { N = 16, BATCH = 1001 };

static void require(int condition, const char* message) {
  if (condition) return;
  fprintf(stderr, "%s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* A handle belongs to the device that is current when it is created. */
static void choose_device(void) {
#ifdef WITH_CUDA
  MPI_Comm node;
  int node_rank, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &node_rank);
  MPI_Comm_free(&node);
  if (cudaGetDeviceCount(&devices) == cudaSuccess) {
    require(cudaSetDevice(node_rank % devices) == cudaSuccess, "cudaSetDevice failed");
  }
#endif
}

static void eigenvalues(int rank, const double* a, double* w, int count) {
  const size_t w_bytes = sizeof(double) * N * count;
  void *d_a, *d_w, *d_info;
  bdHandle_t h;
  bdBackend_t backend = BD_BACKEND_AUTO;
  choose_device();
  const int failed = bdCreate(&h) || bdGetBackend(h, &backend) || bdMalloc(h, &d_a, N * w_bytes) ||
                     bdMalloc(h, &d_w, w_bytes) || bdMalloc(h, &d_info, sizeof(int) * count) ||
                     bdMemcpy(h, d_a, a, N * w_bytes) ||
                     bdDsyevdStridedBatched(h, BD_EIG_MODE_NOVECTOR, BD_FILL_MODE_LOWER, N, d_a, N, N * N,
                                            d_w, N, NULL, 0, d_info, count) ||
                     bdMemcpy(h, w, d_w, w_bytes) || bdFree(h, d_a) || bdFree(h, d_w) || bdFree(h, d_info);
  require(!failed, bdGetLastErrorMessage(h));
  bdDestroy(h);
  printf("rank %d: %d matrices on the %s\n", rank, count, backend == BD_BACKEND_CUDA ? "GPU" : "CPU");
}

int main(int argc, char** argv) {
  /* Rank 0 fills and receives the whole batch; the others use the front of these. */
  static double a[BATCH][N][N], w[BATCH][N];
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int counts[ranks], firsts[ranks];
  for (int r = 0; r < ranks; ++r) {
    firsts[r] = BATCH * r / ranks;
    counts[r] = BATCH * (r + 1) / ranks - firsts[r];
  }
  /* Matrix k is tridiagonal, with k on the diagonal and -1 beside it. */
  for (int k = 0; rank == 0 && k < BATCH; ++k) {
    for (int j = 0; j < N; ++j) a[k][j][j] = k;
    for (int j = 1; j < N; ++j) a[k][j - 1][j] = -1;
  }

  MPI_Datatype matrix, spectrum;
  MPI_Type_contiguous(N * N, MPI_DOUBLE, &matrix);
  MPI_Type_contiguous(N, MPI_DOUBLE, &spectrum);
  MPI_Type_commit(&matrix);
  MPI_Type_commit(&spectrum);
  MPI_Scatterv(a, counts, firsts, matrix, rank == 0 ? MPI_IN_PLACE : a, counts[rank], matrix, 0,
               MPI_COMM_WORLD);
  eigenvalues(rank, a[0][0], w[0], counts[rank]);
  MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : w, counts[rank], spectrum, w, counts, firsts, spectrum, 0,
              MPI_COMM_WORLD);

  for (int k = 0; rank == 0 && k < BATCH; ++k) {
    for (int j = 0; j < N; ++j) {
      const double exact = k - 2 * cos(acos(-1) * (j + 1) / (N + 1));
      require(fabs(w[k][j] - exact) < 1e-13 * (k + 2), "an eigenvalue is wrong");
    }
  }
  if (rank == 0) printf("all %d spectra are right\n", BATCH);
  MPI_Type_free(&matrix);
  MPI_Type_free(&spectrum);
  return MPI_Finalize();
}
