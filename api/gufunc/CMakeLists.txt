target_sources(simcu PRIVATE gufunc.cpp loop.cpp signature.cpp source.cpp)
