#include "tracer/platform/packet_socket.h"

#include <sys/socket.h>

bool packet_socket_pair(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
}
