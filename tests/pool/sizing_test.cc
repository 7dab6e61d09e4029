#include "server/pool/sizing.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>

namespace saltern::pool {
namespace {

constexpr size_t kMiB = 1 << 20;

Host ReadFixture(const std::map<std::string, std::string>& files) {
  const auto root = std::filesystem::temp_directory_path() /
                    ("saltern-host-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  Host host = ReadHost(root);
  std::filesystem::remove_all(root);
  return host;
}

constexpr char kV2Mount[] =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n";

TEST(Host, ReadsVersion2InsideANamespace) {
  const Host host = ReadFixture({{"proc/self/cgroup", "0::/\n"},
                                 {"proc/self/mountinfo", kV2Mount},
                                 {"sys/fs/cgroup/cpu.max", "50000 100000\n"},
                                 {"sys/fs/cgroup/memory.max", "134217728\n"},
                                 {"sys/fs/cgroup/memory.high", "max\n"}});
  EXPECT_EQ(host.cpu_quota, 0.5);
  EXPECT_EQ(host.memory_limit_bytes, 128 * kMiB);
}

TEST(Host, TakesTheTightestLimitOfAnyAncestor) {
  const Host host =
      ReadFixture({{"proc/self/cgroup", "0::/pod/a:b.scope\n"},
                   {"proc/self/mountinfo", kV2Mount},
                   {"sys/fs/cgroup/pod/cpu.max", "150000 100000\n"},
                   {"sys/fs/cgroup/pod/memory.max", "536870912\n"},
                   {"sys/fs/cgroup/pod/a:b.scope/cpu.max", "max 100000\n"},
                   {"sys/fs/cgroup/pod/a:b.scope/memory.high", "268435456\n"}});
  EXPECT_EQ(host.cpu_quota, 1.5);
  EXPECT_EQ(host.memory_limit_bytes, 256 * kMiB);
}

TEST(Host, ReadsVersion1MountedAtTheContainersOwnGroup) {
  std::map<std::string, std::string> files = {
      {"proc/self/cgroup",
       "5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n0::/\n"},
      {"proc/self/mountinfo",
       "31 30 0:27 /docker/1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup "
       "rw,cpu,cpuacct\n"
       "32 30 0:28 /docker/1 /sys/fs/cgroup/my\\040memory ro - cgroup cgroup "
       "rw,memory\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/my memory/memory.limit_in_bytes", "134217728\n"}};
  EXPECT_EQ(ReadFixture(files).cpu_quota, 2);
  EXPECT_EQ(ReadFixture(files).memory_limit_bytes, 128 * kMiB);

  files["sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "-1\n";
  files["sys/fs/cgroup/my memory/memory.limit_in_bytes"] =
      "9223372036854771712\n";
  EXPECT_EQ(ReadFixture(files).cpu_quota, std::nullopt);
  EXPECT_EQ(ReadFixture(files).memory_limit_bytes, std::nullopt);
}

TEST(Host, ReadsVersion1sLimitOnAnAncestorThatIsNotMounted) {
  const Host host = ReadFixture(
      {{"proc/self/cgroup", "3:memory:/task/1\n"},
       {"proc/self/mountinfo",
        "32 30 0:28 /task/1 /sys/fs/cgroup/memory ro - cgroup cgroup "
        "rw,memory\n"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
       {"sys/fs/cgroup/memory/memory.stat",
        "cache 4096\nhierarchical_memory_limit 536870912\n"
        "hierarchical_memsw_limit 1073741824\n"}});
  EXPECT_EQ(host.memory_limit_bytes, 512 * kMiB);
}

TEST(Host, ACgroupOutsideTheMountTakesTheMountsLimit) {
  const Host host = ReadFixture({{"proc/self/cgroup", "0::/../moved\n"},
                                 {"proc/self/mountinfo", kV2Mount},
                                 {"sys/fs/moved/memory.max", "4096\n"},
                                 {"sys/fs/cgroup/memory.max", "134217728\n"}});
  EXPECT_EQ(host.memory_limit_bytes, 128 * kMiB);
}

TEST(Host, MissingFilesMeanNoLimit) {
  const Host host = ReadFixture({});
  EXPECT_FALSE(host.cpu_quota || host.memory_limit_bytes || host.cpus.empty());
}

const Host kNode = {.cpus = {2, 3, 6, 7}, .ram_bytes = 16384 * kMiB};
const SizeWishes kDefaults = {.policy_bytes = 64 * kMiB};

Host Container(double cpus, size_t mib) {
  return {kNode.cpus, kNode.ram_bytes, cpus, mib * kMiB};
}

TEST(Sizing, WholeMachineGetsAPinnedWorkerPerCpuAndRoomForOneGibibyte) {
  const auto options = SizePool(kNode, kDefaults);
  ASSERT_TRUE(options.ok());
  EXPECT_EQ(options->workers, 4);
  EXPECT_EQ(options->cpus, kNode.cpus);
  EXPECT_GT(options->memory_bytes - options->password_reserve_bytes,
            1024 * kMiB);
}

TEST(Sizing, WithoutALimitMemoryIsCapped) {
  EXPECT_EQ(
      SizePool({std::vector<int>(64), 65536 * kMiB}, kDefaults)->memory_bytes,
      2048 * kMiB);
  EXPECT_EQ(SizePool({{0}, 1024 * kMiB}, kDefaults)->memory_bytes, 256 * kMiB);
}

TEST(Sizing, SmallSidecarServesTheDefaultPolicyUnpinned) {
  const auto options = SizePool(Container(0.5, 128), kDefaults);
  ASSERT_TRUE(options.ok());
  EXPECT_EQ(options->workers, 1);
  EXPECT_EQ(options->memory_bytes, 80 * kMiB);
  EXPECT_TRUE(options->cpus.empty());
}

TEST(Sizing, UsesFewerWorkersRatherThanArenasBelowThePolicy) {
  EXPECT_EQ(SizePool(Container(4, 200), kDefaults)->workers, 2);
}

TEST(Sizing, WorkersStateFitsASmallContainerOnALargeNode) {
  const Host host = {.cpus = std::vector<int>(128),
                     .ram_bytes = 65536 * kMiB,
                     .memory_limit_bytes = 128 * kMiB};
  // As under bcrypt or PBKDF2, which need no arena.
  const auto options = SizePool(host, {.policy_bytes = 0});
  ASSERT_TRUE(options.ok());
  EXPECT_EQ(options->workers, 16);
  EXPECT_EQ(options->memory_bytes, 80 * kMiB);
}

TEST(Sizing, MoreCpusThanTheMostWorkersIsNoError) {
  const auto options = SizePool({std::vector<int>(2048), 65536 * kMiB}, {});
  ASSERT_TRUE(options.ok());
  EXPECT_EQ(options->workers, kMaxWorkers);
}

TEST(Sizing, PinningCanBeForcedEitherWay) {
  EXPECT_EQ(SizePool(kNode, {.workers = 2, .pinning = Pinning::kOn})->cpus,
            (std::vector{2, 3}));
  EXPECT_TRUE(SizePool(kNode, {.pinning = Pinning::kOff})->cpus.empty());
}

TEST(Sizing, WhatDoesNotFitNamesItsFlag) {
  const auto message = [](const Host& host, const SizeWishes& wishes) {
    return std::string(SizePool(host, wishes).status().message());
  };
  EXPECT_TRUE(message(Container(1, 64), kDefaults).starts_with("--policy"));
  EXPECT_TRUE(message(Container(1, 128), {.memory_bytes = 128 * kMiB})
                  .starts_with("--memory"));
  EXPECT_NE(message(Container(1, 128), {.workers = 64}).find("--workers=64"),
            std::string::npos);
}

}  // namespace
}  // namespace saltern::pool
