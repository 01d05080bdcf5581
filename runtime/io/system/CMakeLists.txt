# Every call that the file formats make to the operating system is in these.
if(WIN32)
    target_sources(bromide_io PRIVATE windows_atomic_file.cpp windows_child_process.cpp windows_files.cpp)
else()
    target_sources(bromide_io PRIVATE linux_access_rights.cpp linux_atomic_file.cpp posix_child_process.cpp posix_files.cpp)
endif()
