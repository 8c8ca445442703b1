// Registers the device code of a relocatable object, in place of the toolkit's device linker.
// warpreel writes one use of the macro for each such object in a program.
#ifndef WARPREEL_LINKED_BINARY_H
#define WARPREEL_LINKED_BINARY_H

extern "C" void **__cudaRegisterFatBinary(void *wrapper);
extern "C" void __cudaRegisterFatBinaryEnd(void **module);

#define WARPREEL_LINKED_BINARY(name)                                                               \
    extern "C" void name(void (*register_symbols)(void **), void *wrapper, void *, void *) {       \
        void **module = __cudaRegisterFatBinary(wrapper);                                          \
        register_symbols(module);                                                                  \
        __cudaRegisterFatBinaryEnd(module);                                                        \
    }

#endif
