// The release, as `warpreel --version` prints it.
#ifndef WARPREEL_BASE_VERSION_H
#define WARPREEL_BASE_VERSION_H

#define WARPREEL_VERSION "0.1.0"

#endif
