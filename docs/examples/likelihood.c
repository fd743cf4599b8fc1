/* A Gaussian process's log-likelihood at many length scales, with no wait between the three calls:
 *   -2 log p(y) = |inverse(L) y|^2 + log det K + n log(2 pi),  where K + shift I = L L'.
 * The kernel exp(-distance / length) on a grid makes a Markov chain, whose closed form checks the result. */
#include <math.h>

#include "example.h"

enum { N = 200, SCALES = 40, LOWER = BD_FILL_MODE_LOWER };

static double K[SCALES][N][N], y[N], z[SCALES][N], logdet[SCALES], shift[SCALES];
static int factored[SCALES];

static double length_scale(int b) { return 1 + 0.5 * b; }

/* The first two terms, for the chain. */
static double closed_form(double length) {
  const double rho = exp(-1 / length), variance = 1 - rho * rho;
  double sum = y[0] * y[0];
  for (int i = 1; i < N; ++i) sum += pow(y[i] - rho * y[i - 1], 2) / variance + log(variance);
  return sum;
}

int main(void) {
  const double rho = exp(-1 / 8.0); /* The data have length scale 8. */
  for (int i = 1; i < N; ++i)
    y[i] = rho * y[i - 1] + sqrt(12 * (1 - rho * rho)) * ((double)rand() / RAND_MAX - 0.5);
  for (int b = 0; b < SCALES; ++b) {
    for (int j = 0; j < N; ++j) {
      z[b][j] = y[j];
      for (int i = j; i < N; ++i) K[b][j][i] = exp((j - i) / length_scale(b));
    }
  }

  check(bdCreate(&handle));
  double *d_k = upload(K, sizeof K), *d_z = upload(z, sizeof z), *d_l = allocate(sizeof K);
  double *d_shift = allocate(sizeof shift), *d_logdet = allocate(sizeof logdet);
  int *d_factored = allocate(sizeof factored), *d_solved = allocate(sizeof factored);
  check(bdDpotrfJitterStridedBatched(handle, LOWER, N, d_k, N, N * N, d_l, N, N * N, /*first=*/1e-8,
                                     /*growth=*/10,
                                     /*retries=*/3, d_shift, d_factored, SCALES));
  check(bdDtrtrsStridedBatched(handle, LOWER, BD_OP_N, N, 1, d_l, N, N * N, d_z, N, N, d_solved, SCALES));
  check(bdDpologdetStridedBatched(handle, N, d_l, N, N * N, d_logdet, SCALES));
  take_back(z, d_z, sizeof z);
  take_back(logdet, d_logdet, sizeof logdet);
  take_back(shift, d_shift, sizeof shift);
  take_back(factored, d_factored, sizeof factored);
  check(bdFree(handle, d_k));
  check(bdFree(handle, d_l));
  check(bdFree(handle, d_solved));
  check(bdDestroy(handle));

  int best = 0, wrong = 0;
  double least = INFINITY;
  for (int b = 0; b < SCALES; ++b) {
    double sum = logdet[b];
    for (int i = 0; i < N; ++i) sum += z[b][i] * z[b][i];
    wrong += factored[b] != 0 || !(fabs(sum - closed_form(length_scale(b))) < 1e-8);
    if (sum < least) least = sum, best = b;
  }
  printf(
      "The likeliest length scale is %g, with log p(y) = %.3f and shift %g; %d of %d miss the closed form\n",
      length_scale(best), -(least + N * log(2 * acos(-1))) / 2, shift[best], wrong, SCALES);
  return wrong != 0;
}
