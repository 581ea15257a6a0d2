# Finding the names that headers declare.

# Sets `variable` to what fits a pattern in the headers that follow.
function(names_in variable pattern)
  file(GLOB headers ${ARGN})
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "\n(static|typedef|KERNEL)" "\n " text "${text}")
    string(REGEX REPLACE "[][;]" "(" text "${text}")
    string(REGEX MATCHALL "${pattern}" found "${text}")
    list(APPEND names ${found})
  endforeach()
  list(TRANSFORM names REPLACE ".*[\n *]([a-z_0-9]+)\\($" "\\1")
  list(REMOVE_DUPLICATES names)
  list(SORT names)
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

# The same for their functions and variables that are not static.
function(external_names_in variable)
  names_in(names "\n([A-Za-z][^\n(]*[ *])?[a-z_0-9]+\\(" ${ARGN})
  list(FILTER names EXCLUDE REGEX "^(__|static_assert)")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()
