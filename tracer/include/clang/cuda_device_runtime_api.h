// All that this header of the toolkit declares comes with cuda_runtime.h.
#include "cuda_runtime.h"
