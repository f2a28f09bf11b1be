foreach(area builds diagnostics options programs settings thrust)
  simcu_add_pytest(compiler.${area} test_${area}.py)
endforeach()
