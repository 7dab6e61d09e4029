// saltern_bench: Saltern beside its peers, as a library and through gRPC.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <regex>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/str_format.h"
#include "load/bench/rows.h"
#include "load/bench/scenarios/scenarios.h"

ABSL_FLAG(std::string, filter, "^targets/",
          "Runs the benchmarks whose names contain this regular expression, "
          "in any case. Names start with a group: targets/, digest/, mixers/, "
          "bandwidth/, untuned/, small/, workers/ or service/");
ABSL_FLAG(bool, list, false, "Prints every benchmark's name, and runs none");
ABSL_FLAG(int, repeat, 5, "The turns that each median is taken over");
ABSL_FLAG(std::string, isa, "auto",
          "The highest instruction set for Saltern. With avx2, OpenSSL gets no "
          "AVX-512 either, and the targets are against the system's libraries");
ABSL_FLAG(bool, grpc, true, "Whether table rows also run through salternd");

namespace saltern::bench {
namespace {

struct Benchmark {
  std::string name;
  std::function<void()> run;
  bool table_row = false;
};

std::vector<Benchmark> Scenarios(const Settings& settings) {
  const auto with = [&](auto scenario, auto... arguments) {
    return [=] { scenario(settings, arguments...); };
  };
  // These take about a second.
  const Kdf long_argon2 = Argon2(128 << 10, 32, 1);
  const Kdf long_bcrypt = Bcrypt(14);
  return {
      {"workers/Argon2id 64 MiB t=3 p=4, alone",
       with(TwoWorkers, DefaultPolicy(), Load::kAlone)},
      {"workers/Argon2id 64 MiB t=3 p=4, busy",
       with(TwoWorkers, DefaultPolicy(), Load::kBusy)},
      {"workers/Argon2id 19 MiB t=2 p=1, busy",
       with(TwoWorkers, Argon2(19456, 2, 1), Load::kBusy)},
      {"workers/scrypt N=2^14, busy",
       with(TwoWorkers, Scrypt(14), Load::kBusy)},
      {"workers/bcrypt cost 10, busy",
       with(TwoWorkers, Bcrypt(10), Load::kBusy)},
      {"workers/PBKDF2-SHA256 600,000, busy",
       with(TwoWorkers, Pbkdf2(kernels::HashFunction::kSha256, 600'000, 32),
            Load::kBusy)},
      {"service/overload, default policy", with(Overload, DefaultPolicy())},
      {"service/overload, bcrypt cost 10", with(Overload, Bcrypt(10))},
      {"service/short beside long Argon2", with(ShortBesideLong, long_argon2)},
      {"service/short beside long bcrypt", with(ShortBesideLong, long_bcrypt)},
      {"service/cancelled Argon2", with(Cancellation, long_argon2)},
      {"service/cancelled bcrypt", with(Cancellation, long_bcrypt)},
      {"service/failure timing, idle", with(FailureTiming, 0.0)},
      {"service/failure timing, half load", with(FailureTiming, 0.5)},
      {"service/logins beside primitives", with(LoginsBesidePrimitives)},
  };
}

std::vector<Benchmark> AllBenchmarks(const Settings& settings) {
  std::vector<Benchmark> all;
  for (const RowGroup& group : RowGroups(settings.isa)) {
    for (const Row& row : group.rows) {
      all.push_back({group.name + "/" + FullName(row),
                     [=] { MeasureAndPrint(row, settings); }, true});
    }
  }
  std::ranges::move(Scenarios(settings), std::back_inserter(all));
  return all;
}

Settings ReadSettings() {
  const std::string isa = absl::GetFlag(FLAGS_isa);
  const Settings settings = {kernels::ParseIsa(isa),
                             absl::GetFlag(FLAGS_repeat),
                             absl::GetFlag(FLAGS_grpc)};
  if (isa != "auto" && !(settings.isa && IsSupported(*settings.isa))) {
    Fail("--isa=" + isa + " is not an instruction set of this CPU");
  }
  if (settings.repeats < 1 || settings.repeats > 1000) {
    Fail("--repeat must be 1 to 1000");
  }
  return settings;
}

// OpenSSL reads its mask as it loads, so the program starts again with one.
void HideAvx512FromOpenSsl(char** argv) {
  constexpr char kVariable[] = "OPENSSL_ia32cap";
  // Clears AVX-512 F, DQ, IFMA, BW and VL in CPUID leaf 7.
  constexpr std::string_view kMask = ":~0xc0230000";
  const char* const mask = std::getenv(kVariable);
  if (mask != nullptr && mask == kMask) return;
  setenv(kVariable, std::string(kMask).c_str(), /*overwrite=*/1);
  execv("/proc/self/exe", argv);
  Fail("cannot restart with OpenSSL's AVX-512 masked");
}

std::string CpuName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed";
}

void PrintConditions(const Settings& settings) {
  const kernels::Isa isa =
      settings.isa.value_or(kernels::HighestSupportedIsa());
  absl::PrintF("CPU: %s, %d cores, up to %s%s\n", CpuName(), CoreCount(),
               std::string(IsaName(isa)),
               kernels::HasShaInstructions() ? ", with SHA instructions" : "");
  absl::PrintF("System peers: %s\nRust peers: %s\n", SystemPeerVersions(),
               RustPeerVersions());
  absl::PrintF("Medians of %d turns on one core; gRPC over a Unix socket\n",
               settings.repeats);
}

void Run(char** argv) {
  const Settings settings = ReadSettings();
  if (settings.isa == kernels::Isa::kAvx2) HideAvx512FromOpenSsl(argv);
  std::vector<Benchmark> benchmarks = AllBenchmarks(settings);
  if (absl::GetFlag(FLAGS_list)) {
    for (const Benchmark& each : benchmarks) absl::PrintF("%s\n", each.name);
    return;
  }
  const std::regex filter(absl::GetFlag(FLAGS_filter), std::regex::icase);
  std::erase_if(benchmarks, [&](const Benchmark& each) {
    return !std::regex_search(each.name, filter);
  });
  if (benchmarks.empty()) Fail("no name matches --filter; see --list");

  PrintConditions(settings);
  MoveTo(Core::kGenerator);
  std::string last_group;
  for (const Benchmark& each : benchmarks) {
    const std::string group = each.name.substr(0, each.name.find('/'));
    if (!each.table_row) {
      absl::PrintF("\n%s\n", each.name);
    } else if (group != last_group) {
      absl::PrintF("\n%s\n", group);
      PrintTableHeading();
    }
    last_group = group;
    each.run();
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace saltern::bench

int main(int argc, char** argv) {
  try {
    absl::SetProgramUsageMessage("measures Saltern beside its peers");
    absl::SetFlagsUsageConfig(
        {.contains_help_flags = [](absl::string_view file) {
          return file.find("bench/main.cc") != absl::string_view::npos;
        }});
    if (absl::ParseCommandLine(argc, argv).size() > 1) {
      saltern::bench::Fail("choose benchmarks with --filter; see --list");
    }
    saltern::bench::Run(argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    absl::FPrintF(stderr, "saltern_bench: %s\n", error.what());
    return 1;
  }
}
