#include "server/pool/host.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace saltern::pool {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::vector<Words> ReadTable(const fs::path& file, auto separator) {
  std::vector<Words> rows;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    rows.push_back(absl::StrSplit(line, separator));
  }
  return rows;
}

bool Lists(const std::string& commas, const std::string& name) {
  const Words names = absl::StrSplit(commas, ',');
  return std::ranges::find(names, name) != names.end();
}

// The folders of this process's cgroup and its visible ancestors, in the v1
// hierarchy that has `controller` and in the v2 hierarchy (see cgroups(7)).
std::vector<fs::path> CgroupFolders(const fs::path& root,
                                    const std::string& controller) {
  std::vector<fs::path> folders;
  const auto cgroups =
      ReadTable(root / "proc/self/cgroup", absl::MaxSplits(':', 2));
  // ID PARENT DEVICE ROOT POINT OPTIONS [TAGS...] - TYPE SOURCE SUPER_OPTIONS
  for (const Words& mount : ReadTable(root / "proc/self/mountinfo", ' ')) {
    if (mount.size() < 10) continue;
    const std::string& type = mount.end()[-3];
    const bool v2 = type == "cgroup2";
    if (!v2 && !(type == "cgroup" && Lists(mount.back(), controller))) continue;
    std::string mount_root, mount_point;
    absl::CUnescape(mount[3], &mount_root);
    absl::CUnescape(mount[4], &mount_point);

    for (const Words& cgroup : cgroups) {
      if (cgroup.size() != 3) continue;
      if (v2 ? !cgroup[1].empty() : !Lists(cgroup[1], controller)) continue;
      // If the cgroup is not under the mount's root, the runtime's choice of
      // what to mount is the best guess.
      folders.push_back(root / fs::path(mount_point).relative_path());
      for (const fs::path& part :
           fs::path(cgroup[2]).lexically_relative(mount_root)) {
        if (part == "..") break;
        folders.push_back(folders.back() / part);
      }
    }
  }
  return folders;
}

// Each file's leading positive numbers: none for "max" or -1, which mean no
// limit.
std::vector<double> ReadNumbers(const fs::path& folder, const Words& names) {
  std::vector<double> numbers;
  for (const std::string& name : names) {
    std::ifstream in(folder / name);
    for (double number; in >> number && number > 0;) numbers.push_back(number);
  }
  return numbers;
}

std::vector<int> ReadAffinity() {
  // The call fails unless the mask has room for all of the kernel's CPUs.
  constexpr int kMaxCpus = 8192;
  std::array<cpu_set_t, kMaxCpus / CPU_SETSIZE> mask = {};
  sched_getaffinity(0, sizeof(mask), mask.data());
  std::vector<int> cpus;
  for (int cpu = 0; cpu < kMaxCpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof(mask), mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

std::optional<double> ReadCpuQuota(const fs::path& folder) {
  // The quota, then its period: one file in version 2, and two in version 1.
  const std::vector<double> numbers =
      ReadNumbers(folder, {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"});
  if (numbers.size() != 2) return std::nullopt;
  return numbers[0] / numbers[1];
}

std::vector<double> ReadMemoryLimits(const fs::path& folder) {
  // Above memory.high a process is throttled almost to a halt.
  std::vector<double> limits = ReadNumbers(
      folder, {"memory.max", "memory.high", "memory.limit_in_bytes"});
  // Version 1 also gives the tightest limit of the ancestors, seen or not.
  for (const Words& row : ReadTable(folder / "memory.stat", ' ')) {
    double bytes = 0;
    if (row.size() == 2 && row[0] == "hierarchical_memory_limit" &&
        absl::SimpleAtod(row[1], &bytes) && bytes > 0) {
      limits.push_back(bytes);
    }
  }
  return limits;
}

}  // namespace

Host ReadHost(const fs::path& root) {
  Host host = {.cpus = ReadAffinity()};
  host.ram_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const fs::path& folder : CgroupFolders(root, "cpu")) {
    if (const auto quota = ReadCpuQuota(folder)) {
      host.cpu_quota = std::min(host.cpu_quota.value_or(*quota), *quota);
    }
  }
  for (const fs::path& folder : CgroupFolders(root, "memory")) {
    for (const double bytes : ReadMemoryLimits(folder)) {
      // Version 1 writes "no limit" as a huge number.
      if (bytes < host.memory_bytes()) {
        host.memory_limit_bytes = static_cast<size_t>(bytes);
      }
    }
  }
  return host;
}

bool HasHugePages(const void* address) {
  const auto wanted = reinterpret_cast<uintptr_t>(address);
  std::ifstream in("/proc/self/smaps");
  bool inside = false;
  for (std::string line; std::getline(in, line);) {
    uintptr_t begin = 0, end = 0, kib = 0;
    if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR, &begin, &end) ==
        2) {
      inside = begin <= wanted && wanted < end;
    } else if (inside && std::sscanf(line.c_str(), "AnonHugePages: %" SCNuPTR,
                                     &kib) == 1) {
      return kib > 0;
    }
  }
  return false;
}

}  // namespace saltern::pool
