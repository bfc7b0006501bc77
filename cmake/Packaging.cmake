# What `cmake --install` and CPack put where. No installed file knows its prefix, so the tree can move.
set(share "${CMAKE_INSTALL_DATADIR}")
set(manual "${PROJECT_BINARY_DIR}/manual")

# hipls looks for its worker beside itself.
install(TARGETS hipls)
if(TARGET hipls-clang)
  install(TARGETS hipls-clang)
endif()

install(TARGETS hipls-recorder LIBRARY DESTINATION "${HIPLS_RECORDER_DESTINATION}")

# `hipls doctor` names the copy beside the program, also in a build folder.
configure_file(scripts/hipls-fetch-headers hipls-fetch-headers COPYONLY)
install(PROGRAMS scripts/hipls-fetch-headers TYPE BIN)

# In a folder of its own, so that it takes the place of ROCm's only for those who put it on PATH.
set(links "${CMAKE_INSTALL_LIBEXECDIR}/hipls")
file(RELATIVE_PATH to_program "/${links}" "/${CMAKE_INSTALL_BINDIR}/hipls")
file(CREATE_LINK "${to_program}" "${PROJECT_BINARY_DIR}/server/hipify-perl" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/server/hipify-perl" DESTINATION "${links}")

install(FILES "${manual}/hipls.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${manual}/hipls.bash" DESTINATION "${share}/bash-completion/completions" RENAME hipls)
install(FILES "${manual}/hipls.fish" DESTINATION "${share}/fish/vendor_completions.d")
install(FILES "${manual}/_hipls" DESTINATION "${share}/zsh/site-functions")
if(EXISTS /etc/debian_version) # whose zsh looks elsewhere below /usr
  install(FILES "${manual}/_hipls" DESTINATION "${share}/zsh/vendor-completions")
endif()

install(DIRECTORY editors/nvim editors/emacs DESTINATION "${share}/hipls" PATTERN ".*" EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}")

# The program holds these libraries, so their licences go with it.
foreach(package libjansson-dev libuv1-dev)
  install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${CMAKE_INSTALL_DOCDIR}"
          RENAME "copyright.${package}" OPTIONAL)
endforeach()

string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME "hipls-${PROJECT_VERSION}-${platform}")
set(CPACK_PACKAGE_CONTACT "The hipls authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "language server and command line that port CUDA to HIP")
set(CPACK_PACKAGE_DESCRIPTION
    "hipls ports CUDA sources and their build files to AMD's HIP, and names the
line of whatever it cannot port. It needs no GPU, CUDA or ROCm.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang1-19, libclang-common-19-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libamdhip64-dev)
include(CPack)
