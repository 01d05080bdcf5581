# 64-bit Windows, with Debian's g++-mingw-w64-x86-64-posix. ctest runs the tests under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# zlib and the compiler's own libraries go inside each program and DLL, so that none needs another DLL beside it.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()
set(ZLIB_USE_STATIC_LIBS ON)

# Libraries and headers come only from MinGW-w64, and from the folders in CMAKE_FIND_ROOT_PATH.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
if(NOT DEFINED ENV{PKG_CONFIG_LIBDIR})
    list(JOIN CMAKE_FIND_ROOT_PATH /lib/pkgconfig: pkg_config_folders)
    set(ENV{PKG_CONFIG_LIBDIR} ${pkg_config_folders}/lib/pkgconfig)
endif()
