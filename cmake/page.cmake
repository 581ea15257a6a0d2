# Builds the report's HTML, CSS and JavaScript into the program, as C arrays.
function(embed_page_files name)
  set(bytes "")
  foreach(file IN LISTS ARGN)
    get_filename_component(path ${file} ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR}/src/tool/report/page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," hex "${hex}")
    string(APPEND bytes "${hex}\n")
  endforeach()
  set(page_source "${page_source}const unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

set(page_source "#include \"tool/report/page.h\"\n")
embed_page_files(page_html page.html)
embed_page_files(page_style style.css)
embed_page_files(page_script dom.js chart.js data.js gestures.js scene.js orbit.js models.js
                 soft.js space.js plots.js timeline.js replay.js heatmap.js scatter.js sweep.js
                 main.js)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/page_files.c CONTENT "@page_source@" @ONLY)
target_sources(physim_tool PRIVATE ${PROJECT_BINARY_DIR}/page_files.c)

# three.js is large, so it is converted only when it changes.
find_file(THREE_JS three.min.js PATHS /usr/share/javascript/three /usr/local/share/javascript/three
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(library_source ${PROJECT_BINARY_DIR}/page_library.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${THREE_JS})
if(${THREE_JS} IS_NEWER_THAN ${library_source} OR
   ${CMAKE_CURRENT_LIST_FILE} IS_NEWER_THAN ${library_source})
  set(page_source "#include \"tool/report/page.h\"\n")
  embed_page_files(page_library three_notice.txt ${THREE_JS})
  file(WRITE ${library_source} "${page_source}")
endif()
target_sources(physim_tool PRIVATE ${library_source})
