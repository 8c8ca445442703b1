// The toolkit's headers bring in two large parts of libstdc++: <functional>, and special functions
// such as std::riemann_zeta. They are most of what nvcc's five passes parse in a small program.
// Defining its include guard leaves a part out, where the program does not use what is in it.
#ifndef WARPREEL_COMPILE_NVCC_OMISSIONS_H
#define WARPREEL_COMPILE_NVCC_OMISSIONS_H

#include "tracer/host/compile/backend.h"

// Adds the flags that leave out what the program does not need.
void nvcc_omissions_list(const SourceScan *scan, StringList *flags);
// For a job that has failed with those flags: whether it might compile without them.
bool nvcc_omissions_may_have_failed(const CompileJob *job, const StringList *flags);

#endif
