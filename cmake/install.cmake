# What `cmake --install` and the .deb hold.
include(CMakePackageConfigHelpers)

install(TARGETS tonemill)
install(TARGETS tonemill-library EXPORT tonemill)
install(DIRECTORY include/tonemill TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tonemill)
install(EXPORT tonemill NAMESPACE tonemill:: FILE tonemill-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tonemill-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tonemill-config-version.cmake DESTINATION ${package_folder})

# Its paths are from its own folder, so that the prefix can be chosen when installing.
file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
file(CONFIGURE OUTPUT tonemill.pc @ONLY CONTENT [[
prefix=${pcfiledir}/@prefix_from_pkgconfig@
libdir=${prefix}/@CMAKE_INSTALL_LIBDIR@

Name: tonemill
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${prefix}/@CMAKE_INSTALL_INCLUDEDIR@
Libs: -L${libdir} -ltonemill
]])
install(FILES ${PROJECT_BINARY_DIR}/tonemill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(WIN32)
  # It stays a library of its own, as its licence asks, and is loaded from beside the program.
  find_file(heif_dll libheif.dll PATH_SUFFIXES bin REQUIRED)
  configure_file(${heif_dll} libheif.dll COPYONLY)
  install(FILES ${heif_dll} TYPE BIN)
  return()
endif()

install(TARGETS tonemill-jxr DESTINATION ${helpers_folder})

add_custom_command(OUTPUT tonemill.1 tonemill.bash
                   COMMAND tonemill manual man > tonemill.1
                   COMMAND tonemill manual bash > tonemill.bash
                   DEPENDS tonemill)
add_custom_target(manual ALL DEPENDS tonemill.1 tonemill.bash)
install(FILES ${PROJECT_BINARY_DIR}/tonemill.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/tonemill.bash RENAME tonemill
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tonemill authors")
set(CPACK_PACKAGE_DESCRIPTION "One look renders stills and sequences, is tuned in a browser, and leaves as a LUT or a shader.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libheif1, libvulkan1, xdg-utils")
include(CPack)
