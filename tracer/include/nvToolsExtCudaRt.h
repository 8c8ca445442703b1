// Where NVTX was before version 3.
#include <nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>
