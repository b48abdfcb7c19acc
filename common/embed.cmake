# embed_files(TARGET NAMESPACE FUNCTION FILE...) compiles the files into the target, and again
# whenever one changes. It defines this function, which the target declares for itself:
#
#   ttt::EmbeddedFiles NAMESPACE::FUNCTION();
function(embed_files target namespace function)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE files)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dsource=${source} -Dnamespace=${namespace} -Dfunction=${function}
            "-Dfiles=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  # A library of its own keeps the generated source out of the target's unity build and its lint.
  add_library(${function} OBJECT ${source})
  set_target_properties(${function} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${function} PRIVATE -Wno-overlength-strings)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${function}>)
endfunction()

# At build time the command above runs this file as a script, which writes the source.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
    string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${source} "#include <vector>

#include \"common/embed.hpp\"

namespace ${namespace} {

ttt::EmbeddedFiles ${function}() {
  using namespace std::string_view_literals;
  static const std::vector<ttt::EmbeddedFile> files{
${entries}  };
  return files;
}

}
")
endif()
