// What a server says when it has started.

#ifndef SALTERN_SERVER_DAEMON_START_UP_LOG_H_
#define SALTERN_SERVER_DAEMON_START_UP_LOG_H_

#include <optional>

#include "server/daemon/budget.h"
#include "server/metrics/subject.h"
#include "server/pool/worker_pool.h"
#include "server/rpc/address.h"
#include "server/rpc/server.h"

namespace saltern::daemon {

// The policy, the kernels and the pool.
void LogHashing(const metrics::Subject& subject,
                const pool::WorkerPool::Options& pool_options);

void LogBudget(const Budget& budget, int max_streams);

void LogAddresses(const rpc::Listeners& listeners, bool tls,
                  const std::optional<rpc::Address>& metrics);

}  // namespace saltern::daemon

#endif  // SALTERN_SERVER_DAEMON_START_UP_LOG_H_
