#include "server/daemon/daemon.h"

#include <spdlog/spdlog.h>

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "server/daemon/budget.h"
#include "server/daemon/process.h"
#include "server/daemon/signals.h"
#include "server/daemon/start_up_log.h"
#include "server/metrics/metrics.h"
#include "server/pool/host.h"
#include "server/rpc/library_logs.h"
#include "server/rpc/pacemaker.h"
#include "server/rpc/socket_claim.h"

namespace saltern::daemon {
namespace {

// A call that races the closing of its connection fails with a status that
// clients do not retry, so a drain first refuses calls for at least this long.
constexpr absl::Duration kLeastRefusalTime = absl::Milliseconds(50);

template <typename T>
absl::Status Assign(T& member, absl::StatusOr<T> result) {
  if (!result.ok()) return result.status();
  member = *std::move(result);
  return absl::OkStatus();
}

// Returns false if a stop signal cut the wait short.
bool Wait(
    absl::Duration limit,
    const std::function<bool()>& done = [] { return false; }) {
  const absl::Time end = pool::Now() + limit;
  while (!done() && pool::Now() < end) {
    if (WaitForSignal(absl::Milliseconds(5)) == Signal::kStop) return false;
  }
  return true;
}

class Daemon {
 public:
  explicit Daemon(const ServerConfig& config) : config_(config) {}

  // What is quick to check comes before what takes time or memory.
  absl::Status Start() {
    for (const auto step :
         {&Daemon::ClaimAddresses, &Daemon::OpenFiles, &Daemon::SelectKernels,
          &Daemon::StartPool, &Daemon::StartHasher, &Daemon::StartMetrics,
          &Daemon::StartServer}) {
      if (absl::Status status = (this->*step)(); !status.ok()) return status;
    }
    LogHashing(subject(), pool_options_);
    LogBudget(budget_, config_.rpc.max_streams);
    LogAddresses(server_->listeners(), tls_ != nullptr, metrics_address_);
    spdlog::info("ready");
    rpc::ShowLibraryErrors();
    return absl::OkStatus();
  }

  // Looks at the TLS files on every beat.
  void RunUntilStopped() {
    const rpc::Pacemaker pacemaker;
    while (true) {
      const Signal signal = WaitForSignal(rpc::Pacemaker::kInterval);
      if (signal == Signal::kStop) return;
      pacemaker.Beat();
      if (signal == Signal::kReload && keyring_) keyring_->Reload();
      if (tls_) {
        tls_->Reload();
        metrics_->RecordTls(tls_->expiry(), tls_->stale());
      }
    }
  }

  // Another stop signal ends each wait.
  void Drain() {
    server_->ReportNotServing();
    spdlog::info("draining");
    Wait(config_.drain_delay);
    server_->RefuseCalls();
    spdlog::info("refusing new calls");
    if (Wait(kLeastRefusalTime)) {
      // Or round-robin clients would go on spending their retries here.
      server_->SendGoaway();
      Wait(config_.drain_timeout, [&] { return server_->idle(); });
    }
    if (!server_->idle()) spdlog::warn("cancelling the calls in flight");
    server_.reset();
    hasher_->Drain();
    pool_->Drain();
    spdlog::info("stopped");
  }

 private:
  absl::Status ClaimAddresses() {
    std::vector<rpc::Address> all = config_.listeners.main;
    all.insert(all.end(), config_.listeners.health.begin(),
               config_.listeners.health.end());
    if (config_.metrics) all.push_back(*config_.metrics);
    for (const rpc::Address& address : all) {
      if (address.is_unix()) {
        auto claim = rpc::SocketClaim::Take(address.path);
        if (!claim.ok()) return claim.status();
        claims_.push_back(*std::move(claim));
      } else if (absl::Status status = address.CheckFree(); !status.ok()) {
        return status;
      }
    }
    return absl::OkStatus();
  }

  absl::Status OpenFiles() {
    absl::Status status;
    if (config_.tls) status = Assign(tls_, rpc::TlsFiles::Open(*config_.tls));
    if (!status.ok() || config_.hashing.keyring.empty()) return status;
    return Assign(keyring_, passwords::KeyringFile::Open(
                                {.path = config_.hashing.keyring,
                                 .must_seal = config_.hashing.require_sealed}));
  }

  // Before the pool, whose size depends on what a policy hash needs, and whose
  // threads would disturb the timing.
  absl::Status SelectKernels() {
    std::string error;
    kernel_set_ = kernels::KernelSet::Select(config_.hashing.isa, error);
    return kernel_set_ ? absl::OkStatus() : absl::InternalError(error);
  }

  absl::Status StartPool() {
    const HashingConfig& hashing = config_.hashing;
    pool::SizeWishes wishes = hashing.size;
    absl::Status status = Assign(
        wishes.policy_bytes,
        passwords::PolicyBytes(*kernel_set_, hashing.policy, hashing.limits));
    if (!status.ok()) return status;
    status = Assign(pool_options_, pool::SizePool(host_, wishes));
    if (!status.ok()) return status;
    budget_ = ShareOut(host_.memory_bytes() - pool_options_.memory_bytes,
                       config_.budget);
    pool_options_.max_queued = budget_.max_queued;
    pool_options_.max_queue_time = config_.max_queue_time;
    return Assign(pool_, pool::WorkerPool::Create(pool_options_));
  }

  absl::Status StartHasher() {
    return Assign(hasher_,
                  passwords::Hasher::Create(
                      *kernel_set_, *pool_,
                      {.policy = config_.hashing.policy,
                       .limits = config_.hashing.limits,
                       .keyring = keyring_.get(),
                       .require_sealed = config_.hashing.require_sealed,
                       .failure_floor = config_.failure_floor,
                       .max_held = budget_.max_held,
                       .max_queued = budget_.max_queued,
                       .max_queue_time = config_.max_queue_time,
                       .memory_limit_bytes = host_.memory_limit_bytes}));
  }

  absl::Status StartMetrics() {
    metrics_.emplace(subject());
    if (tls_) metrics_->RecordTls(tls_->expiry(), tls_->stale());
    if (!config_.metrics) return absl::OkStatus();
    metrics_address_ = rpc::Address{.host = config_.metrics->numeric_host,
                                    .port = config_.metrics->port};
    return Assign(metrics_address_->port,
                  metrics_->Listen(metrics_address_->ToString()));
  }

  absl::Status StartServer() {
    rpc::Options options = config_.rpc;
    options.max_connections = budget_.max_connections;
    options.max_waiting_calls = budget_.max_held + budget_.max_queued;
    options.max_message_memory_bytes = budget_.max_message_memory_bytes;
    return Assign(server_,
                  rpc::Server::Start(options, config_.listeners, tls_.get(),
                                     subject(), *metrics_));
  }

  metrics::Subject subject() const {
    return {.version = SALTERN_VERSION,
            .policy = config_.hashing.policy,
            .kernel_set = *kernel_set_,
            .pool = *pool_,
            .hasher = *hasher_,
            .keyring = keyring_.get()};
  }

  const ServerConfig& config_;
  const pool::Host host_ = pool::ReadHost();
  Budget budget_;

  // Each may refer to those above it.
  std::vector<rpc::SocketClaim> claims_;
  std::unique_ptr<rpc::TlsFiles> tls_;
  std::unique_ptr<passwords::KeyringFile> keyring_;
  std::optional<kernels::KernelSet> kernel_set_;
  pool::WorkerPool::Options pool_options_;
  std::unique_ptr<pool::WorkerPool> pool_;
  std::unique_ptr<passwords::Hasher> hasher_;
  std::optional<metrics::Metrics> metrics_;
  std::optional<rpc::Address> metrics_address_;
  std::unique_ptr<rpc::Server> server_;
};

}  // namespace

absl::Status Serve(const ServerConfig& config) {
  PrepareToServe();
  Daemon daemon(config);
  if (absl::Status status = daemon.Start(); !status.ok()) return status;
  daemon.RunUntilStopped();
  daemon.Drain();
  return absl::OkStatus();
}

}  // namespace saltern::daemon
