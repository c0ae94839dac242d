# What `cmake --install` installs, and the Debian package.
include(GNUInstallDirs)
install(TARGETS brume DESTINATION bin)
install(TARGETS brume-worker DESTINATION libexec/brume)
install(FILES brume.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES brume.service DESTINATION lib/systemd/system)
install(DIRECTORY ../docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN "*.py" EXCLUDE)
# The studio embeds CodeMirror.
install(FILES /usr/share/doc/libjs-codemirror/copyright DESTINATION "${CMAKE_INSTALL_DOCDIR}"
        RENAME copyright.codemirror OPTIONAL)

# Mesa is loaded at run time, so dpkg-shlibdeps cannot know of it.
file(STRINGS packages/run.txt run_packages)
list(JOIN run_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Brume project")
set(CPACK_PACKAGE_DESCRIPTION "Renders JSON scenes and photos with fog, over HTTP or from a shell.")
set(CPACK_STRIP_FILES ON)
include(CPack)
