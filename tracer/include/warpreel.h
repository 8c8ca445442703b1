// Optional labels for a traced program. Programs that use them still build with plain nvcc.
//
//     warpreel_phase("up-sweep");
//
// names the steps that follow in the report and the viewer. The label must be a string literal
// on one line. It becomes a comment in the PTX, so it runs no instruction, though it can alter
// how the compiler optimizes the code around it.
#ifndef WARPREEL_H
#define WARPREEL_H

#if defined(__CUDA_ARCH__) && defined(WARPREEL_NVCC_CUDA_RUNTIME_H)
// nvcc drops comments as it embeds the PTX, so warpreel's own builds carry them through as pragmas.
#define warpreel_phase(label) asm volatile(".pragma \"warpreel:phase " label "\";")
#elif defined(__CUDA_ARCH__)
// The statement has no operands, so the compilers give % and braces no meaning.
#define warpreel_phase(label) asm volatile("// warpreel:phase " label)
#else
#define warpreel_phase(label) ((void)sizeof("" label))
#endif

#endif
