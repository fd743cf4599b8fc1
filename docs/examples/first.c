#include <bdsolve.h>
#include <stdio.h>

int main(void) {
  float a[2][4] = {{4, 2, 2, 10}, {9, -3, -3, 2}}; /* Two 2 x 2 matrices, column-major. */
  int info[2];
  void *d_a, *d_info;

  bdHandle_t h;
  if (bdCreate(&h) || bdMalloc(h, &d_a, sizeof a) || bdMalloc(h, &d_info, sizeof info) ||
      bdMemcpy(h, d_a, a, sizeof a) ||
      bdSpotrfStridedBatched(h, BD_FILL_MODE_LOWER, 2, d_a, 2, 4, d_info, 2) ||
      bdMemcpy(h, a, d_a, sizeof a) || bdMemcpy(h, info, d_info, sizeof info)) {
    fprintf(stderr, "%s\n", bdGetLastErrorMessage(h));
    return 1;
  }
  printf("info %d %d, L = [%g 0; %g %g] and [%g 0; %g %g]\n", info[0], info[1], a[0][0], a[0][1], a[0][3],
         a[1][0], a[1][1], a[1][3]);
  return bdFree(h, d_a) || bdFree(h, d_info) || bdDestroy(h);
}
