// The CPU engine: interprets PTX a warp at a time, deterministically, and checks what it does.
#ifndef WARPREEL_CPU_CPU_H
#define WARPREEL_CPU_CPU_H

#include "tracer/engine/engine.h"

Engine *cpu_engine_new(EngineHost host);

#endif
