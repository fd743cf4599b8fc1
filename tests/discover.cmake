# Read by CTest. Adds each test that `program` lists as LABEL/NAME, with that label.
function(discover_tests label program)
  if(label STREQUAL cuda)
    # Without a GPU, one skipped test stands for all, which would otherwise each start a process to say so.
    execute_process(COMMAND "${program}" cuda handle/null RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 77)
      add_test(cuda/all "${program}" cuda)
      set_tests_properties(cuda/all PROPERTIES LABELS cuda SKIP_RETURN_CODE 77)
      return()
    endif()
  endif()
  execute_process(COMMAND "${program}" ${ARGN} --list OUTPUT_VARIABLE names RESULT_VARIABLE status
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    # The program is not built, or is broken: this test fails and shows why.
    add_test(${label}/list "${program}" ${ARGN} --list)
    return()
  endif()
  string(REPLACE "\n" ";" names "${names}")
  foreach(name IN LISTS names)
    add_test(${label}/${name} "${program}" ${ARGN} --timeout 900 ${name})
    set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
                         ENVIRONMENT OMP_WAIT_POLICY=passive)
    if(name MATCHES "^exclusive/")
      set_tests_properties(${label}/${name} PROPERTIES RUN_SERIAL TRUE)
    endif()
  endforeach()
endfunction()
