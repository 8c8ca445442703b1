# SIMD functions are plain loops that must become vector code. None of these flags changes a result.
# Without optimization the compiler cannot see that each reads only the values that it has set.
$(BUILD)/tracer/isa/simd.o: ALL_CFLAGS += -ftree-vectorize -fno-math-errno -fno-trapping-math \
	$(if $(filter-out -O0,$(filter -O%,$(CFLAGS))),,-O1)
# The loops over lanes that every instruction or access runs are also unrolled.
LANE_LOOPS := isa/simd $(addprefix cpu/execute/,access access_local access_shared barrier compute deferred gather rows warp) \
	cpu/state/pattern model/memory_cost trace/block_trace trace/contents
$(LANE_LOOPS:%=$(BUILD)/tracer/%.o): ALL_CFLAGS += $(if $(filter -O2,$(CFLAGS)),-O3)
# The loops over every cell of an array.
$(BUILD)/tracer/reel/contents_pack.o $(BUILD)/tracer/trace/contents_keep.o: ALL_CFLAGS += -ftree-vectorize
# Painting is plain loops that should become vector code. None of these flags changes a pixel.
$(BUILD)/viz/draw/raster.o: ALL_CFLAGS += -ftree-vectorize -fno-math-errno -fno-trapping-math
