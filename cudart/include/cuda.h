// Many programs include this and use only the runtime API. The driver API itself is not offered.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
