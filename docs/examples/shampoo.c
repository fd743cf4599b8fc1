/* Shampoo's first step for the blocks of a layer: each gradient G becomes (G G')^(-1/4) G (G' G)^(-1/4).
 * That has orthonormal rows, which the program checks. */
#include <math.h>

#include "example.h"

enum { M = 16, N = 48, BLOCKS = 32 };

/* Column-major: g[b][j][i] is row i, column j of block b. */
static float g[BLOCKS][N][M], left[BLOCKS][M][M], right[BLOCKS][N][N];

/* In place. G' G has rank M only, so the floor keeps its root finite. Returns the number of failures. */
static int inverse_fourth_roots(void* statistics, int n) {
  const size_t bytes = sizeof(float) * n * n * BLOCKS;
  int info[BLOCKS], failures = 0;
  float* d_a = upload(statistics, bytes);
  int* d_info = allocate(sizeof info);
  check(bdSsypowStridedBatched(handle, BD_FILL_MODE_LOWER, n, d_a, n, n * n, /*shift=*/0, /*floor=*/1e-4F,
                               /*power=*/-0.25F, d_info, BLOCKS));
  take_back(statistics, d_a, bytes);
  take_back(info, d_info, sizeof info);
  for (int b = 0; b < BLOCKS; ++b) failures += info[b] != 0;
  return failures;
}

static void accumulate(int b) {
  for (int j = 0; j < N; ++j) {
    for (int i = 0; i < M; ++i) g[b][j][i] = (float)(2.0 * rand() / RAND_MAX - 1);
  }
  for (int j = 0; j < N; ++j) {
    for (int i = 0; i < M; ++i) {
      for (int k = 0; k < M; ++k) left[b][i][k] += g[b][j][k] * g[b][j][i];
      for (int k = 0; k < N; ++k) right[b][j][k] += g[b][k][i] * g[b][j][i];
    }
  }
}

/* The Frobenius norm of P P' - I for block b's preconditioned gradient P. */
static double departure(int b) {
  double p[M][N] = {{0}}, sum = 0;
  for (int i = 0; i < M; ++i) {
    for (int k = 0; k < N; ++k) {
      double left_g = 0;
      for (int l = 0; l < M; ++l) left_g += left[b][l][i] * g[b][k][l];
      for (int j = 0; j < N; ++j) p[i][j] += left_g * right[b][j][k];
    }
    for (int l = 0; l <= i; ++l) {
      double error = -(l == i);
      for (int j = 0; j < N; ++j) error += p[i][j] * p[l][j];
      sum += (l == i ? 1 : 2) * error * error;
    }
  }
  return sqrt(sum);
}

int main(void) {
  check(bdCreate(&handle));
  for (int b = 0; b < BLOCKS; ++b) accumulate(b);
  const int failures = inverse_fourth_roots(left, M) + inverse_fourth_roots(right, N);
  check(bdDestroy(handle));

  double mean = 0;
  for (int b = 0; b < BLOCKS; ++b) mean += departure(b) / BLOCKS;
  printf("%d blocks of %d x %d, %d failures; |P P' - I| is %.1e on average\n", BLOCKS, M, N, failures, mean);
  return !(failures == 0 && mean < 1e-4);
}
