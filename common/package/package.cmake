# What `cmake --install` installs, and the Debian package that CPack makes of it.
include(GNUInstallDirs)

# Debian wants manual pages and the changelog compressed.
find_program(GZIP gzip REQUIRED)
function(install_compressed file destination)
  cmake_path(GET file FILENAME name)
  set(compressed ${PROJECT_BINARY_DIR}/${name}.gz)
  install(CODE "execute_process(COMMAND [[${GZIP}]] -9nc [[${file}]] OUTPUT_FILE [[${compressed}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${compressed} DESTINATION ${destination})
endfunction()

install(TARGETS ttt ttt-server)
foreach(program ttt ttt-server)
  install_compressed(${PROJECT_SOURCE_DIR}/docs/man/${program}.6 ${CMAKE_INSTALL_MANDIR}/man6)
  install(FILES client/ttt.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${program})
endforeach()
install(FILES README.md ${CMAKE_CURRENT_LIST_DIR}/copyright TYPE DOC)
find_file(CODEMIRROR_LICENCE NAMES LICENSE copyright NO_DEFAULT_PATH REQUIRED
          PATHS ${CODEMIRROR_DIR} /usr/share/doc/libjs-codemirror)
install(FILES ${CODEMIRROR_LICENCE} TYPE DOC RENAME CodeMirror.copyright)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE PATTERN __pycache__ EXCLUDE)

# The unit names the server by its full path, which is known only when installing.
install(CODE "set(TTT_BINDIR [[${CMAKE_INSTALL_BINDIR}]])
  cmake_path(ABSOLUTE_PATH TTT_BINDIR BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
  configure_file([[${PROJECT_SOURCE_DIR}/server/ttt-server.service.in]]
                 [[${PROJECT_BINARY_DIR}/ttt-server.service]] @ONLY)")
install(FILES ${PROJECT_BINARY_DIR}/ttt-server.service DESTINATION lib/systemd/system)

# Debian requires an address. The project has none, so this one is reserved and reaches nobody.
set(CPACK_PACKAGE_CONTACT "The ttt maintainers <ttt@example.org>" CACHE STRING "The package's maintainer")
string(TIMESTAMP today "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/changelog.in changelog @ONLY)
install_compressed(${PROJECT_BINARY_DIR}/changelog ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net) # The section "games" would put the programs in /usr/games.
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A server that stores each move before anyone sees it, a terminal client,\na page for phones, and an arena for bots.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37), bubblewrap (>= 0.8)") # For STRICT tables; for bots.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, sqlite3") # For the example bot, and for backups.
foreach(script postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/${script})
endforeach()
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
