// All that this header of the toolkit declares comes with cuda_runtime_api.h.
#include "cuda_runtime_api.h"
