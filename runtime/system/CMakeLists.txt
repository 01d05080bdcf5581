# Every call to the operating system is in these.
if(WIN32)
    target_sources(bromide PRIVATE
        windows_fork.cpp windows_lifetime.cpp windows_pages.cpp windows_resources.cpp windows_shared_library.cpp)
else()
    target_sources(bromide PRIVATE
        elf_lifetime.cpp linux_pages.cpp linux_resources.cpp posix_fork.cpp posix_shared_library.cpp)
endif()
