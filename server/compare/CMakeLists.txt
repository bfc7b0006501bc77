hipls_layer(compare USES recording report)

# Loading the maths library would slow every start of hipls, and sqrt() is one instruction.
target_compile_options(hipls_compare PRIVATE -fno-math-errno)
target_link_libraries(hipls_compare PRIVATE -Wl,--push-state,--as-needed,-lm,--pop-state)
