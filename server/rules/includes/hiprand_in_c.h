/* What the rule hiprand-in-c and its repair put before the #include. */
#pragma once

#define HALF_FOR_C                                                                                 \
  "#if !defined(__cplusplus) && !defined(__half)\n"                                                \
  "#include <hip/hip_fp16.h>\n"                                                                    \
  "#define __half struct __half_raw /* hipRAND's header needs one in C too */\n"                   \
  "#endif\n"
