# What `cmake --install` and `cpack` deliver. docs/installing.md lists it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS physim_shared physim_static EXPORT physim
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(WIN32)
  install(FILES ${PROJECT_BINARY_DIR}/physim.def TYPE LIB)
endif()
install(DIRECTORY include/physim TYPE INCLUDE PATTERN loader.h EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/physim)
install(EXPORT physim NAMESPACE physim:: FILE physim-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(physim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/physim-config.cmake ${PROJECT_BINARY_DIR}/physim-config-version.cmake
        DESTINATION ${package_folder})

# Its paths are relative to the file itself, so that an installed tree can be moved.
file(RELATIVE_PATH pkg_config_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/physim.pc.in physim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/physim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PHYSIM_LOADER)
  install(TARGETS physim_loader_shared physim_loader_static EXPORT physim)
  install(FILES include/physim/loader.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/physim)
  configure_file(cmake/physim-loader.pc.in physim-loader.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/physim-loader.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(DIRECTORY examples TYPE DOC)
endif()

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

# Has the program print a file when it is built, and installs that as `name` in `folder`.
function(install_printed folder name)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
  add_custom_command(OUTPUT ${file} COMMAND physim_cli help ${ARGN} > ${file} DEPENDS physim_cli
                     VERBATIM)
  target_sources(physim_manuals PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

if(PHYSIM_TOOL)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(TARGETS physim_cli)
  install(DIRECTORY schema scenarios DESTINATION ${data}/physim)
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_custom_target(physim_manuals ALL)
    install_printed(${CMAKE_INSTALL_MANDIR}/man1 physim.1 --man)
    install_printed(${data}/bash-completion/completions physim --completion bash)
    install_printed(${data}/zsh/vendor-completions _physim --completion zsh)
    install_printed(${data}/fish/vendor_completions.d physim.fish --completion fish)
  endif()
endif()

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The physim contributors")
  set(CPACK_PACKAGE_DESCRIPTION
      "Steps, hashes, referees and times 2D and 3D physics scenarios, to the same bits
on every supported machine. Holds the program, the C libraries and examples.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(assimp_major) # not linked, so not found by that
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libassimp${assimp_major})
  endif()
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()
