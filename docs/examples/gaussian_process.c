/* Many small Gaussian-process models at once: factor each covariance K, solve K x = y for its weights, and
 * diagonalise it. The same code runs on the GPU and on the host. */
#include <float.h>
#include <math.h>
#include <sys/time.h>

#include "example.h"

enum { N = 32, BATCH = 4096, LOWER = BD_FILL_MODE_LOWER };

/* m[b][j][i] is row i, column j of matrix b. */
static float K[BATCH][N][N], y[BATCH][N], L[BATCH][N][N], x[BATCH][N], Q[BATCH][N][N], w[BATCH][N];
static int info[BATCH];

/* Milliseconds, once the handle's work is done. */
static double now(void) {
  struct timeval time;
  check(bdSynchronize(handle));
  gettimeofday(&time, NULL);
  return 1e3 * (double)time.tv_sec + 1e-3 * (double)time.tv_usec;
}

/* Each model observes a sine at its own points, with its own length scale. */
static void make_model(int b) {
  const double length = 0.05 + 0.5 * b / BATCH;
  double t[N];
  for (int i = 0; i < N; ++i) t[i] = (double)rand() / RAND_MAX;
  for (int j = 0; j < N; ++j) {
    y[b][j] = (float)sin(6 * t[j]);
    for (int i = 0; i < N; ++i)
      K[b][j][i] = (float)(exp(-pow((t[i] - t[j]) / length, 2) / 2) + 0.01 * (i == j));
  }
}

static double worse(double a, double b) { return a > b || isnan(a) ? a : b; }

/* Raises `worst` to model b's four residuals: 1-norms, in double precision. */
static void measure(int b, double worst[4]) {
  double norm_k = 0, norm_x = 0, factor = 0, solve = 0, eigen = 0, orthogonal = 0;
  for (int j = 0; j < N; ++j) {
    double column[4] = {0}, kx = 0;
    for (int i = 0; i < N; ++i) {
      double ll = 0, kq = 0, qq = 0;
      for (int k = 0; k < N; ++k) {
        if (k <= i && k <= j) ll += (double)L[b][k][i] * L[b][k][j];
        kq += (double)K[b][i][k] * Q[b][j][k];
        qq += (double)Q[b][i][k] * Q[b][j][k];
      }
      column[0] += fabsf(K[b][j][i]);
      column[1] += fabs(ll - K[b][j][i]);
      column[2] += fabs(kq - (double)Q[b][j][i] * w[b][j]);
      column[3] += fabs(qq - (i == j));
      kx += (double)K[b][j][i] * x[b][i];
    }
    norm_k = worse(norm_k, column[0]);
    factor = worse(factor, column[1]);
    eigen = worse(eigen, column[2]);
    orthogonal = worse(orthogonal, column[3]);
    solve += fabs(kx - y[b][j]);
    norm_x += fabsf(x[b][j]);
  }
  const double residual[4] = {factor / norm_k, solve / (norm_k * norm_x), eigen / norm_k, orthogonal};
  for (int r = 0; r < 4; ++r) worst[r] = worse(worst[r], residual[r] / (N * FLT_EPSILON));
}

static int count_failures(const int* d_info) {
  int failures = 0;
  check(bdMemcpy(handle, info, d_info, sizeof info));
  for (int b = 0; b < BATCH; ++b) failures += info[b] != 0;
  return failures;
}

int main(void) {
  bdBackend_t backend = BD_BACKEND_AUTO;
  check(bdCreate(&handle));
  check(bdGetBackend(handle, &backend));
  printf("%d Gaussian-process covariances of order %d, single precision, on the %s\n\n", BATCH, N,
         backend == BD_BACKEND_CUDA ? "GPU" : "host");
  for (int b = 0; b < BATCH; ++b) make_model(b);

  float *d_l = allocate(sizeof L), *d_x = allocate(sizeof x), *d_q = allocate(sizeof Q),
        *d_w = allocate(sizeof w);
  int *d_factored = allocate(sizeof info), *d_diagonalised = allocate(sizeof info);
  double t[4];
  for (int pass = 0; pass < 2; ++pass) { /* The first pass warms up. */
    check(bdMemcpy(handle, d_l, K, sizeof K));
    check(bdMemcpy(handle, d_q, K, sizeof K));
    check(bdMemcpy(handle, d_x, y, sizeof y));
    t[0] = now();
    check(bdSpotrfStridedBatched(handle, LOWER, N, d_l, N, N * N, d_factored, BATCH));
    t[1] = now();
    check(bdSpotrsStridedBatched(handle, LOWER, N, 1, d_l, N, N * N, d_x, N, N, NULL, BATCH));
    t[2] = now();
    check(bdSsyevdStridedBatched(handle, BD_EIG_MODE_VECTOR, LOWER, N, d_q, N, N * N, d_w, N, NULL, 0,
                                 d_diagonalised, BATCH));
    t[3] = now();
  }
  check(bdMemcpy(handle, L, d_l, sizeof L));
  check(bdMemcpy(handle, x, d_x, sizeof x));
  check(bdMemcpy(handle, Q, d_q, sizeof Q));
  check(bdMemcpy(handle, w, d_w, sizeof w));
  const int failures = count_failures(d_factored) + count_failures(d_diagonalised);

  double worst[4] = {0};
  for (int b = 0; b < BATCH; ++b) measure(b, worst);
  printf("                     time   worst residual / (n eps)\n");
  printf("factor       %9.3f ms   %6.3f  |L L' - K| / |K|\n", t[1] - t[0], worst[0]);
  printf("solve        %9.3f ms   %6.3f  |K x - y| / (|K| |x|)\n", t[2] - t[1], worst[1]);
  printf("diagonalise  %9.3f ms   %6.3f  |K Q - Q W| / |K|\n", t[3] - t[2], worst[2]);
  printf("                            %6.3f  |Q' Q - I|\n", worst[3]);
  const int passed = failures == 0 && worst[0] < 15 && worst[1] < 15 && worst[2] < 50 && worst[3] < 50;
  printf("\n%d failed matrices; the residuals are %s LAPACK's limits (15, 15, 50, 50).\n", failures,
         passed ? "within" : "NOT all within");

  void* const buffers[] = {d_l, d_x, d_q, d_w, d_factored, d_diagonalised};
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; ++i) check(bdFree(handle, buffers[i]));
  check(bdDestroy(handle));
  return !passed;
}
