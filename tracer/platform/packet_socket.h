// A connected pair of sockets that keep the boundaries between messages, and are closed on exec.
#ifndef WARPREEL_PLATFORM_PACKET_SOCKET_H
#define WARPREEL_PLATFORM_PACKET_SOCKET_H

#include <stdbool.h>

// Sets errno on failure.
bool packet_socket_pair(int ends[2]);

#endif
