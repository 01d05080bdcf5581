# What `cmake --install` and `cpack` deliver: whichever parts this build has.

include(CMakePackageConfigHelpers)

set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bromide)
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE dl_flag)
add_custom_target(bromide_installables)

# An export file for each part, so that using the core needs none of the others' dependencies.
foreach(library bromide bromide_io bromide_c bromide_halide)
    if(NOT TARGET ${library})
        continue()
    endif()
    add_dependencies(bromide_installables ${library})
    install(TARGETS ${library} EXPORT ${library}-targets)
    install(EXPORT ${library}-targets NAMESPACE bromide:: DESTINATION ${package_folder})
    if(EXISTS ${templates}/${library}.pc.in)
        configure_file(${templates}/${library}.pc.in ${library}.pc @ONLY)
        install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    endif()
endforeach()
install(DIRECTORY include/bromide TYPE INCLUDE)
install(FILES LICENSE NOTICE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/bromide-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${templates}/bromide-config.cmake ${PROJECT_BINARY_DIR}/bromide-config-version.cmake DESTINATION ${package_folder})

# Installs a command, and a man page made from what `help_option` prints.
function(bromide_install_command target page help_option summary)
    add_dependencies(bromide_installables ${target})
    install(TARGETS ${target})
    if(NOT BROMIDE_HELP2MAN OR CMAKE_CROSSCOMPILING)
        message(STATUS "No ${page}: it needs help2man and a native build")
        return()
    endif()
    add_custom_command(OUTPUT ${page}
        COMMAND ${BROMIDE_HELP2MAN} --no-info --name=${summary} --source=Bromide --version-string=${PROJECT_VERSION}
                --help-option=${help_option} --include=${templates}/man_sections.h2m --output=${page} $<TARGET_FILE:${target}>
        DEPENDS ${target} ${templates}/man_sections.h2m
        VERBATIM)
    add_custom_target(${target}_man_page ALL DEPENDS ${page})
    add_dependencies(bromide_installables ${target}_man_page)
    install(FILES ${PROJECT_BINARY_DIR}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

if(BROMIDE_BUILD_APPS)
    find_program(BROMIDE_HELP2MAN help2man)
    bromide_install_command(transfer transfer.1 --help "give photos the colours and tones of another")
    if(TARGET bromide_command)
        bromide_install_command(bromide_command bromide.1 --help-all "check, time and tune devices, and filter photos")
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The Bromide authors")
    set(CPACK_PACKAGE_DESCRIPTION "Static libraries for the host, CUDA and OpenCL, a shared one for C, their headers, and the commands.")
    set(CPACK_PACKAGE_FILE_NAME bromide-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libpng-dev, libjpeg-dev, liblcms2-dev, libexif-dev, pkg-config, libtiff6, libwebp7, libwebpdemux2, libwebpmux3, libheif1, ffmpeg")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS ocl-icd-libopencl1)
    include(CPack)
endif()
