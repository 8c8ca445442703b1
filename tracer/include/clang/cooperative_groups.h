// Cooperative groups for clang: blocks, grids, tiles and coalesced groups.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDA__
#include "cooperative_groups/warpreel_groups.h"
#include "cooperative_groups/warpreel_tiles.h"
#else
namespace cooperative_groups {}
#endif

#endif
