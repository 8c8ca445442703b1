// What the blocks and warps of a launch can be coloured by.
#ifndef WARPREEL_VIZ_VIEWS_METRIC_H
#define WARPREEL_VIZ_VIEWS_METRIC_H

typedef enum { METRIC_UTILIZATION, METRIC_DIVERGENCE, METRIC_WASTE, METRIC_COUNT } Metric;
// The names that --metric takes, in the same order.
#define METRIC_CHOICES "utilization|divergence|waste"

#endif
