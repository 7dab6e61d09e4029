#include "server/daemon/start_up_log.h"

#include <spdlog/spdlog.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"

namespace saltern::daemon {

void LogHashing(const metrics::Subject& subject,
                const pool::WorkerPool::Options& pool_options) {
  spdlog::info("salternd {}: policy={} isa={}", subject.version,
               formats::Describe(subject.policy),
               IsaName(subject.kernel_set.highest()));
  for (const kernels::Kernel& kernel : subject.kernel_set.all()) {
    spdlog::info("kernel {}: alone={} busy={} lanes={}", kernel.name(),
                 kernel.choice(1).name, kernel.choice(kernel.width()).name,
                 kernel.width());
  }
  const std::vector<int>& cpus = pool_options.cpus;
  spdlog::info("pool: workers={} pinned={} memory={}MiB largest_job={}MiB",
               pool_options.workers,
               cpus.empty() ? "no" : absl::StrJoin(cpus, ","),
               pool_options.memory_bytes >> 20,
               subject.pool.largest_job_bytes(pool::Priority::kPassword) >> 20);
  for (const std::string& warning : subject.pool.warnings()) {
    spdlog::warn("{}", warning);
  }
}

void LogBudget(const Budget& budget, int max_streams) {
  spdlog::info(
      "limits: max_queued={} max_held={} max_connections={} "
      "max_message_memory={}MiB",
      budget.max_queued, budget.max_held, budget.max_connections,
      budget.max_message_memory_bytes >> 20);
  if (std::cmp_less_equal(max_streams, budget.max_held + budget.max_queued)) {
    spdlog::warn(
        "--max_streams does not exceed --max_held plus --max_queued, so wrong "
        "passwords can delay right ones on the same connection");
  }
}

void LogAddresses(const rpc::Listeners& listeners, bool tls,
                  const std::optional<rpc::Address>& metrics) {
  for (const rpc::Address& address : listeners.main) {
    spdlog::info("listening on {} ({})", address.ToString(),
                 tls && !address.is_unix() ? "mutual TLS" : "plaintext");
  }
  for (const rpc::Address& address : listeners.health) {
    spdlog::info("health on {}", address.ToString());
  }
  if (metrics)
    spdlog::info("metrics on http://{}/metrics", metrics->ToString());
}

}  // namespace saltern::daemon
