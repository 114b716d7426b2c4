# Installs the library, its header, a CMake package and a pkg-config file. The installed folder may be moved.

include(CMakePackageConfigHelpers)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/myriad")
install(TARGETS myriad EXPORT myriad INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES src/include/myriad.h TYPE INCLUDE)
install(FILES LICENSE NOTICES.md TYPE DOC)
install(EXPORT myriad NAMESPACE myriad:: FILE myriad-config.cmake DESTINATION "${package}")
write_basic_package_version_file(myriad-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/myriad-config-version.cmake" DESTINATION "${package}")

file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN link_flags " " pc_link_flags)
configure_file(cmake/myriad.pc.in myriad.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/myriad.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
