#include "engine/registry.h"

#include <assert.h>

/* In the order that they run: a rule that knows a construct claims it before the general ones. */
#define RULES(X)                                                                                   \
  X(runtime_include)                                                                               \
  X(inline_ptx)                                                                                    \
  X(math_intrinsic)                                                                                \
  X(legacy_hip)                                                                                    \
  X(guard_value)                                                                                   \
  X(header_guard)                                                                                  \
  X(pasted_name)                                                                                   \
  X(name_in_string)                                                                                \
  X(wave_size)                                                                                     \
  X(warp_function)                                                                                 \
  X(warp_barrier)                                                                                  \
  X(wave_constant)                                                                                 \
  X(divergent_sync)                                                                                \
  X(spin_lock)                                                                                     \
  X(warp_wait)                                                                                     \
  X(divergent_barrier)                                                                             \
  X(early_return)                                                                                  \
  X(mask_shift)                                                                                    \
  X(group_mask)                                                                                    \
  X(cub_shuffle)                                                                                   \
  X(cub_striped)                                                                                   \
  X(cub_storage)                                                                                   \
  X(half_wave)                                                                                     \
  X(merged_overload)                                                                               \
  X(case_label)                                                                                    \
  X(record_layout)                                                                                 \
  X(enumerator_number)                                                                             \
  X(device_intrinsic)                                                                              \
  X(duplicate_overload)                                                                            \
  X(min_max)                                                                                       \
  X(result_sign)                                                                                   \
  X(half_comparison)                                                                               \
  X(fp8_format)                                                                                    \
  X(host_math)                                                                                     \
  X(cooperative_groups)                                                                            \
  X(kernel_pointer)                                                                                \
  X(symbol_name)                                                                                   \
  X(launch_bounds)                                                                                 \
  X(compute_capability)                                                                            \
  X(dynamic_parallelism)                                                                           \
  X(shared_memory)                                                                                 \
  X(texture_use)                                                                                   \
  X(async_copy)                                                                                    \
  X(callback_call)                                                                                 \
  X(unzeroed_memory)                                                                               \
  X(grid_size)                                                                                     \
  X(environment_name)                                                                              \
  X(unset_handle)                                                                                  \
  X(graphics_interop)                                                                              \
  X(texture_filter)                                                                                \
  X(texture_pitch)                                                                                 \
  X(managed_atomic)                                                                                \
  X(early_read)                                                                                    \
  X(approximate_equality)                                                                          \
  X(clock_wait)                                                                                    \
  X(stale_read)                                                                                    \
  X(type_punning)                                                                                  \
  X(fft_input)                                                                                     \
  X(fft_reset)                                                                                     \
  X(cub_argument)                                                                                  \
  X(library_argument)                                                                              \
  X(array_overrun)                                                                                 \
  X(npp_definitions)                                                                               \
  X(tensor_cores)                                                                                  \
  X(divergent_wait)                                                                                \
  X(device_std)                                                                                    \
  X(nvidia_library)                                                                                \
  X(elaborated_type)                                                                               \
  X(vector_operator)                                                                               \
  X(vector_type)                                                                                   \
  X(last_error)                                                                                    \
  X(argument_order)                                                                                \
  X(strict_clang)                                                                                  \
  X(host_bfloat16)                                                                                 \
  X(implied_include)                                                                               \
  X(unchecked_status)                                                                              \
  X(float_atomic)                                                                                  \
  X(api_signature)                                                                                 \
  X(struct_field)                                                                                  \
  X(header_macro)                                                                                  \
  X(taken_name)                                                                                    \
  X(hiprand_in_c)                                                                                  \
  X(cuda_include)                                                                                  \
  X(no_equivalent)                                                                                 \
  X(rocm_version)                                                                                  \
  X(api_behaviour)                                                                                 \
  X(deprecated_api)                                                                                \
  X(cuda_api)                                                                                      \
  X(unknown_name)                                                                                  \
  X(arch_guard)                                                                                    \
  X(version_guard)                                                                                 \
  X(compiler_guard)                                                                                \
  X(project_switch)                                                                                \
  X(string_kernel)                                                                                 \
  X(rtc_option)                                                                                    \
  X(build_language)                                                                                \
  X(build_compiler)                                                                                \
  X(build_arch)                                                                                    \
  X(build_arch_macro)                                                                              \
  X(build_flag)                                                                                    \
  X(build_standard)                                                                                \
  X(build_library)                                                                                 \
  X(build_path)                                                                                    \
  X(build_script)                                                                                  \
  X(build_host_flags)                                                                              \
  X(unresolved_include)                                                                            \
  X(include_spelling)                                                                              \
  X(header_clash)                                                                                  \
  X(pending_review)                                                                                \
  X(outdated_support)                                                                              \
  X(edited_support)                                                                                \
  X(hip_compile)                                                                                   \
  X(missing_header)                                                                                \
  X(missing_define)                                                                                \
  X(macro_clash)                                                                                   \
  X(shadowed_header)                                                                               \
  X(void_pointer)                                                                                  \
  X(old_template)                                                                                  \
  X(merged_names)                                                                                  \
  X(missing_overload)                                                                              \
  X(char_vector)                                                                                   \
  X(device_pointer)                                                                                \
  X(texture_handle)                                                                                \
  X(fft_handle)                                                                                    \
  X(narrowed_mask)                                                                                 \
  X(missing_return)                                                                                \
  X(unset_local)                                                                                   \
  X(dead_reference)                                                                                \
  X(changed_overload)                                                                              \
  X(changed_type)                                                                                  \
  X(changed_constant)                                                                              \
  X(changed_branch)                                                                                \
  X(own_name)                                                                                      \
  X(compile_flags)                                                                                 \
  X(failed_build)                                                                                  \
  X(missing_kernel)                                                                                \
  X(empty_kernel)                                                                                  \
  X(kernel_resources)                                                                              \
  X(file_limit)                                                                                    \
  X(parse_limit)

#define DECLARE(name) extern const Rule rule_##name;
#define ADDRESS(name) &rule_##name,
RULES(DECLARE)
static const Rule *const ALL_RULES[] = {RULES(ADDRESS)};

size_t rule_count(void) { return COUNT_OF(ALL_RULES); }
const Rule *rule_at(size_t index) {
  assert(index < rule_count());
  return ALL_RULES[index];
}

const Rule *rule_find(Str code) {
  for (size_t i = 0; i < rule_count(); i++)
    if (str_is(code, ALL_RULES[i]->code)) return ALL_RULES[i];
  return NULL;
}

Str rule_nearest_code(Str code) {
  Str nearest = STR("");
  size_t least = code.len / 2 + 1;
  for (size_t i = 0; i < rule_count(); i++) {
    Str other = str_from(ALL_RULES[i]->code);
    size_t distance = code.len > 2 && str_contains(other, code) ? 1 : str_distance(code, other);
    if (distance < least) {
      least = distance;
      nearest = other;
    }
  }
  return nearest;
}
