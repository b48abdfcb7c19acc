# embed_files(TARGET NAMESPACE FUNCTION [FOR_WEB] FILE...) compiles the files into the target, and
# again whenever one changes. It defines this function, which the target declares for itself:
#
#   ttt::EmbeddedFiles NAMESPACE::FUNCTION();
#
# A file goes by its own name, or by NAME if it is given as NAME=FILE. With FOR_WEB each is also
# compressed, all have one version, and a page's scripts and styles are moved below /v/VERSION.
function(embed_files target namespace function)
  cmake_parse_arguments(PARSE_ARGV 3 embed FOR_WEB "" "")
  foreach(file IN LISTS embed_UNPARSED_ARGUMENTS)
    cmake_path(GET file FILENAME name)
    if(file MATCHES "^([^/=][^=]*)=(.*)")
      set(name ${CMAKE_MATCH_1})
      set(file ${CMAKE_MATCH_2})
    endif()
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND names ${name})
    list(APPEND files ${file})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dsource=${source} -Dnamespace=${namespace} -Dfunction=${function}
            -Dfor_web=${embed_FOR_WEB} "-Dnames=${names}" "-Dfiles=${files}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  # A library of its own keeps the generated source out of the target's unity build and its lint.
  add_library(${function} OBJECT ${source})
  set_target_properties(${function} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${function} PRIVATE -Wno-overlength-strings)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${function}>)
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

# At build time the command above runs this file as a script, which writes the source.

function(read_as_literal file variable)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${hex}")
  set(${variable} "\"${bytes}\"sv" PARENT_SCOPE)
endfunction()

foreach(file IN LISTS files CMAKE_SCRIPT_MODE_FILE)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 version "${names}${hashes}")
string(SUBSTRING ${version} 0 12 version)

foreach(name file IN ZIP_LISTS names files)
  if(for_web AND name MATCHES "\\.html$")
    file(READ ${file} html)
    string(REGEX REPLACE "(<(link|script)[^>]* (href|src)=\")/" "\\1/v/${version}/" html "${html}")
    set(file ${source}.html)
    file(WRITE ${file} "${html}")
  endif()
  read_as_literal(${file} entry)
  if(for_web)
    execute_process(COMMAND gzip -9nc ${file} OUTPUT_FILE ${source}.gz COMMAND_ERROR_IS_FATAL ANY)
    read_as_literal(${source}.gz gzipped)
    string(APPEND entry ", ${gzipped}, \"${version}\"")
  endif()
  string(APPEND entries "      {\"${name}\", ${entry}},\n")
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
