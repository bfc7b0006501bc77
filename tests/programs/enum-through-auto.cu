// Only the compiler knows these types.
#include <cublas_v2.h>
#include <stdio.h>
struct Plan { cublasFillMode_t fill() const { return CUBLAS_FILL_MODE_LOWER; } };
struct Base { int id; };
struct Body : Base { double4 place; };
int main() {
  static const char *const names[] = {"lower", "upper", "full"};
  auto fill = Plan().fill();
  auto flag = !fill;
  auto other = (decltype(fill))flag;
  printf("%s %s %d %zu\n", names[fill], names[other], 2 * other + (other > 0), sizeof(Body));
}
