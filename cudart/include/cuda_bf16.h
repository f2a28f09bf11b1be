// Without this file, a CUDA Toolkit's might be found, and fail obscurely.
#error "simcu does not support bfloat16"
