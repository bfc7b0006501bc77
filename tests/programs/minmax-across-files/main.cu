// min and max on the host, from a plain header, an initialiser, a lambda and a class that converts.
#include "limits.h"
#include <math.h>
#include <stdio.h>
typedef float Real;
struct Gain { operator double() const { return 0.75; } };
struct Step { Real size = min(Real(0.25), Real(2)); };
static const double ceiling = max(0.5, 0.125);
int main() {
  auto clamp = [](Real x) { return max(0.1f, min(x, 0.9f)); };
  float missing = NAN;
  int right = (nextChunk(5ull << 32, 6ull << 32) == 5ull << 32) + (AT_LEAST(0.5, 0.25f) == 0.5) +
              (smaller(-1, 7u) == 7) + (Step().size == 0.25f) + (ceiling == 0.5) + (clamp(0.5f) == 0.5f) +
              (min(Gain(), 1.0) == 0.75) + (max(missing, 2.5f) == 2.5f) + (min(1.5f, missing) == 1.5f);
  printf("%d\n", right);
  return right != 9;
}
