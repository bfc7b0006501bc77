#include "mappings/gpus.h"

#define RADEON (GPU_TEXTURES | GPU_GRAPHICS)

static const Gpu GPUS[] = {
    {"gfx600", 64, 32, RADEON, FP8_NONE, MATRIX_NONE, "GCN 1", ""},
    {"gfx601", 64, 32, RADEON, FP8_NONE, MATRIX_NONE, "GCN 1", ""},
    {"gfx602", 64, 32, RADEON, FP8_NONE, MATRIX_NONE, "GCN 1", ""},
    {"gfx700", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx701", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx702", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx703", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx704", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx705", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 2", ""},
    {"gfx801", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 3", ""},
    {"gfx802", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 3", ""},
    {"gfx803", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 400 and 500",
     "rx470 rx480 rx570 rx580 rx590"},
    {"gfx805", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 3", ""},
    {"gfx810", 64, 64, RADEON, FP8_NONE, MATRIX_NONE, "GCN 3", ""},
    {"gfx900", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE,
     "Instinct MI25, Radeon RX Vega", "mi25 rxvega56 rxvega64"},
    {"gfx902", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE, "Vega", ""},
    {"gfx904", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE, "Vega", ""},
    {"gfx906", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS | GPU_COMMON, FP8_NONE, MATRIX_NONE,
     "Instinct MI50 and MI60, Radeon VII", "mi50 mi60 vii"},
    {"gfx909", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE, "Vega", ""},
    {"gfx90c", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE, "Vega", ""},
    {"gfx9-generic", 64, 64, RADEON | GPU_FLOAT_ADD_LOOPS, FP8_NONE, MATRIX_NONE, "any Vega", ""},
    {"gfx908", 64, 64, GPU_TEXTURES | GPU_FLOAT_ADD_LOOPS | GPU_COMMON, FP8_NONE, MATRIX_MFMA,
     "Instinct MI100", "mi100"},
    {"gfx90a", 64, 64, GPU_TEXTURES | GPU_FLOAT_ADD_LOOPS | GPU_COMMON, FP8_NONE, MATRIX_MFMA,
     "Instinct MI210 and MI250", "mi200 mi210 mi250 mi250x"},
    {"gfx940", 64, 64, 0, FP8_FNUZ, MATRIX_MFMA, "an early Instinct MI300", ""},
    {"gfx941", 64, 64, 0, FP8_FNUZ, MATRIX_MFMA, "an early Instinct MI300", ""},
    {"gfx942", 64, 64, GPU_COMMON, FP8_FNUZ, MATRIX_MFMA, "Instinct MI300 and MI325",
     "mi300 mi300a mi300x mi308x mi325 mi325x"},
    {"gfx950", 64, 160, GPU_COMMON, FP8_OCP, MATRIX_MFMA, "Instinct MI350 and MI355",
     "mi350 mi350x mi355 mi355x"},
    {"gfx9-4-generic", 64, 64, 0, FP8_NONE, MATRIX_MFMA, "any of Instinct MI300 to MI355", ""},
    {"gfx1010", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 5600 and 5700",
     "rx5600 rx5600xt rx5700 rx5700xt w5700"},
    {"gfx1011", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon Pro V520", "v520"},
    {"gfx1012", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 5500", "rx5500 rx5500xt w5500"},
    {"gfx1013", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "RDNA 1", ""},
    {"gfx10-1-generic", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "any RDNA 1", ""},
    {"gfx1030", 32, 64, RADEON | GPU_COMMON, FP8_NONE, MATRIX_NONE, "Radeon RX 6800 and 6900",
     "rx6800 rx6800xt rx6900 rx6900xt rx6950xt w6800 v620"},
    {"gfx1031", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 6700",
     "rx6700 rx6700xt rx6750xt"},
    {"gfx1032", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 6600",
     "rx6600 rx6600xt rx6650xt w6600"},
    {"gfx1033", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Steam Deck", "steamdeck"},
    {"gfx1034", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon RX 6400 and 6500",
     "rx6400 rx6500xt"},
    {"gfx1035", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "Radeon 660M and 680M", "660m 680m"},
    {"gfx1036", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "RDNA 2", ""},
    {"gfx10-3-generic", 32, 64, RADEON, FP8_NONE, MATRIX_NONE, "any RDNA 2", ""},
    {"gfx1100", 32, 64, RADEON | GPU_COMMON, FP8_NONE, MATRIX_WMMA, "Radeon RX 7900",
     "rx7900 rx7900gre rx7900xt rx7900xtx w7800 w7900"},
    {"gfx1101", 32, 64, RADEON | GPU_COMMON, FP8_NONE, MATRIX_WMMA, "Radeon RX 7700 and 7800",
     "rx7700 rx7700xt rx7800 rx7800xt w7700 v710"},
    {"gfx1102", 32, 64, RADEON | GPU_COMMON, FP8_NONE, MATRIX_WMMA, "Radeon RX 7600",
     "rx7600 rx7600xt w7500 w7600"},
    {"gfx1103", 32, 64, RADEON, FP8_NONE, MATRIX_WMMA, "Radeon 740M to 780M", "740m 760m 780m"},
    {"gfx1150", 32, 64, RADEON, FP8_NONE, MATRIX_WMMA, "Radeon 880M and 890M",
     "880m 890m strixpoint"},
    {"gfx1151", 32, 64, RADEON | GPU_COMMON, FP8_NONE, MATRIX_WMMA, "Ryzen AI Max",
     "8040s 8050s 8060s max max385 max390 max395 strixhalo"},
    {"gfx1152", 32, 64, RADEON, FP8_NONE, MATRIX_WMMA, "Radeon 840M and 860M", "840m 860m"},
    {"gfx1153", 32, 64, RADEON, FP8_NONE, MATRIX_WMMA, "RDNA 3.5", ""},
    {"gfx11-generic", 32, 64, RADEON, FP8_NONE, MATRIX_WMMA, "any RDNA 3", ""},
    {"gfx1200", 32, 64, RADEON | GPU_COMMON, FP8_OCP, MATRIX_WMMA, "Radeon RX 9060",
     "rx9060 rx9060xt"},
    {"gfx1201", 32, 64, RADEON | GPU_COMMON, FP8_OCP, MATRIX_WMMA, "Radeon RX 9070",
     "rx9070 rx9070gre rx9070xt r9700"},
    {"gfx12-generic", 32, 64, RADEON, FP8_OCP, MATRIX_WMMA, "any RDNA 4", ""},
    {"gfx1250", 32, 320, 0, FP8_OCP, MATRIX_WMMA, "Instinct MI450 and MI455", "mi450 mi455 mi455x"},
    {"gfx1251", 32, 320, 0, FP8_OCP, MATRIX_WMMA, "an Instinct of the MI400 series", ""},
    {"amdgcnspirv", 0, 64, RADEON, FP8_NONE, MATRIX_NONE, "any GPU, through SPIR-V", ""},
};

static const Gpu NEWER_GPU = {"", 32, 64, RADEON, FP8_OCP, MATRIX_WMMA, "newer than hipls", ""};

const Gpu *gpu_at(size_t index) { return index < COUNT_OF(GPUS) ? &GPUS[index] : NULL; }

const Gpu *gpu_find(Str target) {
  Str name = str_cut(&target, ':');
  enum { TELLING = 5 }; /* every name has this byte, and few share it */
  for (size_t i = 0; name.len > TELLING && i < COUNT_OF(GPUS); i++)
    if (GPUS[i].name[TELLING] == name.ptr[TELLING] && str_is(name, GPUS[i].name)) return &GPUS[i];
  return NULL;
}

const Gpu *gpu_of(Str target) {
  const Gpu *gpu = gpu_find(target);
  return gpu ? gpu : &NEWER_GPU;
}

static Str without_brands(Str name) {
  const Str brands[] = {STR("amd"),   STR("instinct"), STR("radeon"),
                        STR("ryzen"), STR("ai"),       STR("pro")};
  for (size_t i = 0; i < COUNT_OF(brands); i++)
    if (str_starts_with(name, brands[i])) name = str_skip(name, brands[i].len);
  return name;
}

const Gpu *gpu_for_product(Str product) {
  char letters[64];
  size_t count = 0;
  if (product.len > sizeof letters) return NULL;
  for (size_t at = 0; at < product.len; at++)
    if (str_find_char(STR(" -_+"), product.ptr[at]) == STR_NPOS)
      letters[count++] = to_lower(product.ptr[at]);
  Str name = without_brands((Str){letters, count});
  for (size_t i = 0; i < COUNT_OF(GPUS); i++)
    for (Str rest = str_from(GPUS[i].products); rest.len;) {
      Str known = str_cut(&rest, ' ');
      if (str_eq(name, known) ||
          (str_starts_with(known, STR("rx")) && str_eq(name, str_skip(known, 2))))
        return &GPUS[i];
    }
  return NULL;
}

Str gpu_nearest_name(Str name) {
  Str nearest = STR("gfx90a");
  for (size_t i = 0; i < COUNT_OF(GPUS); i++) {
    Str rest = str_from(GPUS[i].products);
    for (Str known = str_from(GPUS[i].name); known.len; known = str_cut(&rest, ' '))
      if (str_distance(name, known) < str_distance(name, nearest)) nearest = known;
  }
  return nearest;
}
