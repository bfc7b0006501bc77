#include "builder/kernel_metadata.h"

typedef enum { PACKED_END, PACKED_NUMBER, PACKED_TEXT, PACKED_LIST, PACKED_MAP } PackedKind;

/* The items of a list or a map follow it. */
typedef struct {
  PackedKind kind;
  uint64_t number; /* or how many items or pairs there are */
  Str text;
} PackedValue;

static uint64_t take_number(Str *rest, size_t width) {
  uint64_t number = 0;
  for (size_t i = 0; i < width && i < rest->len; i++)
    number = number << 8 | (unsigned char)rest->ptr[i];
  *rest = str_skip(*rest, width);
  return number;
}

static PackedValue take_text(Str *rest, uint64_t length) {
  PackedValue value = {PACKED_TEXT,
                       .text = str_slice(*rest, 0, length < rest->len ? length : rest->len)};
  *rest = str_skip(*rest, value.text.len);
  return value;
}

static PackedValue take_value(Str *rest) {
  if (rest->len == 0) return (PackedValue){PACKED_END};
  unsigned tag = (unsigned)take_number(rest, 1);
  if (tag < 0x80 || tag >= 0xE0 || (tag >= 0xC0 && tag <= 0xC3))
    return (PackedValue){PACKED_NUMBER, tag < 0x80 ? tag : 0};
  if (tag < 0xA0) return (PackedValue){tag < 0x90 ? PACKED_MAP : PACKED_LIST, tag & 15};
  if (tag < 0xC0) return take_text(rest, tag & 31);
  if (tag >= 0xCA && tag <= 0xD3) /* floats, and then the integers of each width */
    return (PackedValue){PACKED_NUMBER, take_number(rest, (size_t)1 << (tag & 3))};
  if (tag >= 0xD9 && tag <= 0xDB)
    return take_text(rest, take_number(rest, (size_t)1 << (tag - 0xD9)));
  if (tag >= 0xDC)
    return (PackedValue){tag < 0xDE ? PACKED_LIST : PACKED_MAP, take_number(rest, tag & 1 ? 4 : 2)};
  *rest = STR(""); /* binary data and extensions, which no code object has */
  return (PackedValue){PACKED_END};
}

static uint64_t item_count(PackedValue value) {
  return value.kind == PACKED_MAP ? 2 * value.number : value.kind == PACKED_LIST ? value.number : 0;
}

static void skip_items(Str *rest, PackedValue value) {
  for (uint64_t left = item_count(value); left && rest->len; left--)
    left += item_count(take_value(rest));
}

static BuiltKernel take_kernel(Str *rest) {
  BuiltKernel kernel = {0};
  for (uint64_t pairs = take_value(rest).number; pairs && rest->len; pairs--) {
    Str key = take_value(rest).text;
    PackedValue value = take_value(rest);
    skip_items(rest, value);
    if (str_is(key, ".name")) kernel.symbol = value.text;
    if (str_is(key, ".group_segment_fixed_size")) kernel.shared_bytes = value.number;
    if (str_is(key, ".vgpr_spill_count")) kernel.spilled_registers = value.number;
  }
  return kernel;
}

Str kernel_metadata_read(Arena *arena, Str note, BuiltKernelVec *kernels) {
  Str target = STR("");
  for (uint64_t pairs = take_value(&note).number; pairs && note.len; pairs--) {
    Str key = take_value(&note).text;
    PackedValue value = take_value(&note);
    if (str_is(key, "amdhsa.target")) target = value.text;
    if (!str_is(key, "amdhsa.kernels")) {
      skip_items(&note, value);
      continue;
    }
    for (uint64_t left = value.number; left && note.len; left--) {
      BuiltKernel kernel = take_kernel(&note);
      if (kernel.symbol.len) VEC_PUSH(arena, kernels, kernel);
    }
  }
  return target;
}
