include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bromide)

# An export file for each part, so that using the core needs none of the others' dependencies.
foreach(target bromide bromide_io bromide_halide)
    install(TARGETS ${target} EXPORT ${target}-targets)
    install(EXPORT ${target}-targets NAMESPACE bromide:: DESTINATION ${package_folder})
endforeach()
install(TARGETS transfer bromide_command)
install(DIRECTORY include/bromide TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/bromide-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/bromide-config.cmake ${PROJECT_BINARY_DIR}/bromide-config-version.cmake DESTINATION ${package_folder})

add_custom_target(bromide_installables DEPENDS bromide bromide_io bromide_halide transfer bromide_command)
