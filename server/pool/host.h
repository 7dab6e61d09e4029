// The CPUs and memory that this process may use.

#ifndef SALTERN_SERVER_POOL_HOST_H_
#define SALTERN_SERVER_POOL_HOST_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace saltern::pool {

struct Host {
  // All that the process may use.
  size_t memory_bytes() const { return memory_limit_bytes.value_or(ram_bytes); }

  std::vector<int> cpus;  // The affinity mask.
  size_t ram_bytes = 0;
  // The tightest limits of this cgroup (v1 or v2) and its ancestors. Of those
  // above a container's own cgroup, only v1's memory limit can be seen.
  std::optional<double> cpu_quota;  // In CPUs.
  std::optional<size_t> memory_limit_bytes;
};

// Reads /proc and the cgroup mounts below `root`. What cannot be read counts
// as no limit.
Host ReadHost(const std::filesystem::path& root = "/");

// Whether any huge page backs the mapping that holds `address`.
bool HasHugePages(const void* address);

}  // namespace saltern::pool

#endif  // SALTERN_SERVER_POOL_HOST_H_
