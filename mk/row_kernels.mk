# Row kernels are plain loops that must become vector code. None of these flags changes a result.
$(BUILD)/tracer/cpu/row_kernels.o: ALL_CFLAGS += -ftree-vectorize -fno-math-errno -fno-trapping-math
# The other loops over lanes that every access runs.
$(addprefix $(BUILD)/tracer/,cpu/access.o cpu/races.o reel/memory_model.o): ALL_CFLAGS += -ftree-vectorize
