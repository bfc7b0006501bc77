/* hiprtc_compile FILE [OPTION...] compiles a file's text with hipRTC, which needs no GPU. */
#include <hip/hiprtc.h>
#include <stdio.h>

int main(int count, const char **arguments) {
  static char text[1 << 20];
  FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;
  if (!file) return 2;
  size_t length = fread(text, 1, sizeof text - 1, file);
  if (fclose(file) != 0 || length == 0) return 2;
  hiprtcProgram program;
  if (hiprtcCreateProgram(&program, text, "kernel.cu", 0, NULL, NULL) != HIPRTC_SUCCESS) return 2;
  hiprtcResult result = hiprtcCompileProgram(program, count - 2, arguments + 2);
  if (hiprtcGetProgramLogSize(program, &length) == HIPRTC_SUCCESS && length &&
      length < sizeof text && hiprtcGetProgramLog(program, text) == HIPRTC_SUCCESS)
    printf("%.*s\n", (int)length, text);
  return result != HIPRTC_SUCCESS;
}
