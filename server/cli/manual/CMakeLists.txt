# The man page and the shells' completions, written from the tables that the command line reads.
hipls_layer(manual USES cli EXCLUDE "/main\\.c$")

add_executable(write_manual main.c)
target_link_libraries(write_manual PRIVATE hipls_manual)
set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(folder "${PROJECT_BINARY_DIR}/manual")
set(pages "${folder}/hipls.1" "${folder}/hipls.bash" "${folder}/_hipls" "${folder}/hipls.fish")
add_custom_command(OUTPUT ${pages} COMMAND write_manual "${folder}" DEPENDS write_manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${pages})
