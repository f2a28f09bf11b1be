foreach(topic reports settings suppressions sarif trace seeds terminal gdb mutants)
  simcu_add_pytest(debugging_${topic} test_${topic}.py)
endforeach()
