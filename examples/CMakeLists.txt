add_subdirectory(filter)
