// Settings of the whole process. Make them before there are threads.

#ifndef SALTERN_SERVER_DAEMON_PROCESS_H_
#define SALTERN_SERVER_DAEMON_PROCESS_H_

namespace saltern::daemon {

// Memory holds passwords and the pepper. This also keeps other processes of the
// same user from reading it.
void ForbidCoreDumps();

// Sets the signal mask, umask, allocator and limits that a server needs, and
// takes over its libraries' logs.
void PrepareToServe();

}  // namespace saltern::daemon

#endif  // SALTERN_SERVER_DAEMON_PROCESS_H_
