#include "server/daemon/process.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "server/daemon/signals.h"
#include "server/rpc/library_logs.h"

namespace saltern::daemon {

void ForbidCoreDumps() {
  prctl(PR_SET_DUMPABLE, 0);
  const rlimit none = {};
  setrlimit(RLIMIT_CORE, &none);
}

void PrepareToServe() {
  HoldSignals();
  rpc::CaptureLibraryLogs();
  // Sockets are born open to their owner and group alone.
  umask(0117);
  // By default each large request and reply is given back to the kernel and
  // faulted in again, which takes as long as digesting it (Zen 3).
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  // The usual soft limit is below --max_connections.
  rlimit files;
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace saltern::daemon
