# SIMD functions are plain loops that must become vector code. None of these flags changes a result.
# Without optimization the compiler cannot see that each reads only the values that it has set.
$(BUILD)/tracer/isa/simd.o: ALL_CFLAGS += -ftree-vectorize -fno-math-errno -fno-trapping-math \
	$(if $(filter-out -O0,$(filter -O%,$(CFLAGS))),,-O1)
# The other loops over lanes that every access runs.
LANE_LOOPS := $(addprefix cpu/execute/,access deferred gather rows) cpu/state/pattern \
	model/memory_cost trace/contents
$(LANE_LOOPS:%=$(BUILD)/tracer/%.o): ALL_CFLAGS += -ftree-vectorize
# The loops over every cell of an array.
$(BUILD)/tracer/reel/contents_pack.o $(BUILD)/tracer/trace/contents_keep.o: ALL_CFLAGS += -ftree-vectorize
# Painting is plain loops that should become vector code. None of these flags changes a pixel.
$(BUILD)/viz/draw/raster.o: ALL_CFLAGS += -ftree-vectorize -fno-math-errno -fno-trapping-math
