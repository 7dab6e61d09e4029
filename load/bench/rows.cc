#include "load/bench/rows.h"

#include <memory>

#include "absl/strings/str_cat.h"

namespace saltern::bench {
namespace {

using enum kernels::DigestAlgorithm;
using enum Load;
using enum Path;
using kernels::Argon2Variant;
using kernels::Cipher;
using kernels::HashFunction;
using kernels::Mixer;

constexpr size_t kShort = 576;
constexpr size_t kLong = 128 << 10;

// Per core, on a CPU with AVX-512.
std::vector<Row> Targets() {
  const Kdf sha256 = Pbkdf2(HashFunction::kSha256, 600'000, 32);
  const Kdf sha512 = Pbkdf2(HashFunction::kSha512, 220'000, 64);
  // clang-format off
  return {
      {"Argon2id 64 MiB t=3 p=4", {DefaultPolicy()}, kAlone,
       {{{&kArgon2Rust}, 1.6}, {{&kLibargon2}, 5}}},
      {"Argon2id 19 MiB t=2 p=1", {Argon2(19456, 2, 1)}, kBusy,
       {{{&kArgon2Rust}, 1.15}, {{&kLibsodium}, 3.3}}},
      {"Argon2id 64 MiB t=2 p=1", {Argon2(65536, 2, 1)}, kBusy,
       {{{&kArgon2Rust}, 1.3}}},
      {"scrypt N=2^14", {Scrypt(14)}, kAlone, {{{&kOpenSsl, &kScryptOpt}, 1.4}}},
      {"scrypt N=2^17", {Scrypt(17)}, kAlone, {{{&kOpenSsl, &kScryptOpt}, 1.4}}},
      {"scrypt N=2^14", {Scrypt(14)}, kBusy, {{{&kScryptOpt}, 6}}},
      {"scrypt N=2^17", {Scrypt(17)}, kBusy, {{{&kScryptOpt}, 6}}},
      {"bcrypt cost 10", {Bcrypt(10)}, kAlone, {{{&kLibxcrypt}, 0.97}}},
      {"bcrypt cost 10", {Bcrypt(10)}, kBusy,
       {{{&kBcryptRust}, 2}, {{&kLibxcrypt}, 3}}},
      {"PBKDF2-SHA256 600,000", {sha256}, kAlone, {{{&kOpenSsl}, 2.5}}},
      {"PBKDF2-SHA256 600,000", {sha256}, kBusy, {{{&kOpenSsl}, 8}}},
      {"PBKDF2-SHA512 220,000", {sha512}, kAlone, {{{&kOpenSsl}, 1.3}}},
      {"PBKDF2-SHA512 220,000", {sha512}, kBusy, {{{&kOpenSsl}, 5}}},
      {"SHA-256 6144 x 33 B", {Digests{kSha256}}, kAlone,
       {{{&kOpenSsl, &kTapeSha256}, 3}}, kLibrary},
      {"HASH160 6144 x 33 B", {Digests{kHash160}}, kAlone,
       {{{&kOpenSsl}, 8}}, kLibrary},
      {"Salsa20 576 B", {Keystream{Cipher::kSalsa, kShort}}, kAlone,
       {{{&kLibsodium}, 2.5}}, kLibrary},
      {"Salsa20 128 KiB", {Keystream{Cipher::kSalsa, kLong}}, kAlone,
       {{{&kLibsodium}, 2.5}}, kLibrary, kLong},
      {"ChaCha20 576 B", {Keystream{Cipher::kChaCha, kShort}}, kAlone,
       {{{&kOpenSsl}, 1.3}}, kLibrary},
      {"ChaCha20 128 KiB", {Keystream{Cipher::kChaCha, kLong}}, kAlone,
       {{{&kOpenSsl}, 1.3}}, kLibrary, kLong},
  };
  // clang-format on
}

// Adds `row` under each load.
void AddBoth(std::vector<Row>& rows, Row row) {
  for (Load load : {kAlone, kBusy}) {
    row.load = load;
    rows.push_back(row);
  }
}

std::vector<Row> PackedDigests() {
  std::vector<Row> rows;
  const std::vector<Comparison> as_fast = {{{&kOpenSsl}, 1}};
  AddBoth(rows, {"SHA-256 6144 x 33 B", {Digests{kSha256}}, {}, as_fast});
  AddBoth(rows, {"HASH160 6144 x 33 B", {Digests{kHash160}}, {}, as_fast});
  return rows;
}

// Saltern's own standard scrypt, in as much memory as `c`.
std::optional<Contender> StandardScrypt(const Case& c) {
  const auto standard = std::make_shared<Case>(
      Scrypt(std::countr_zero(c.item_bytes() / 1024)), c.load, c.isa);
  Contender contender = LibraryCall(*standard);
  contender.run = [standard, run = contender.run](int count) { run(count); };
  return contender;
}
constexpr Peer kStandardScrypt = {"Salsa20/8", StandardScrypt};

std::vector<Row> Mixers() {
  const std::vector<Comparison> near_standard = {{{&kStandardScrypt}, 1 / 1.2}};
  std::vector<Row> rows;
  for (const auto& [size, log2_n] :
       {std::pair{"4 MiB", 12}, {"16 MiB", 14}, {"1 GiB", 20}}) {
    AddBoth(rows, {absl::StrCat("Salsa20/8 ", size),
                   {Scrypt(log2_n)},
                   {},
                   {{{&kScryptOpt}}}});
    AddBoth(rows, {absl::StrCat("ChaCha20/8 ", size),
                   {Scrypt(log2_n, 8, 1, Mixer::kChaCha)},
                   {},
                   near_standard,
                   kLibrary});
    // Its chunks are twice the size.
    AddBoth(rows, {absl::StrCat("Salsa6420/8 ", size),
                   {Scrypt(log2_n - 1, 8, 1, Mixer::kSalsa64)},
                   {},
                   near_standard,
                   kLibrary});
  }
  return rows;
}

std::vector<Row> Bandwidth() {
  const auto row = [](const char* name, Argon2Variant variant, int lanes) {
    return Row{absl::StrCat(name, " 1 GiB t=1 p=", lanes),
               {Argon2(1 << 20, 1, lanes, variant)},
               kAlone,
               {{{&kArgon2Rust}}, {{&kLibargon2}}},
               kGrpc,
               size_t{1} << 30};
  };
  return {row("Argon2d", Argon2Variant::kD, 1),
          row("Argon2d", Argon2Variant::kD, 4),
          row("Argon2i", Argon2Variant::kI, 1),
          row("Argon2i", Argon2Variant::kI, 4)};
}

// Settings that users have and that no kernel was tuned for.
std::vector<Row> Untuned() {
  struct Setting {
    const char* name;
    Kdf work;
    const Peer* fastest = nullptr;
  };
  const Setting settings[] = {
      {"Django's Argon2", Argon2(102400, 2, 8), &kArgon2Rust},
      {"Keycloak's Argon2", Argon2(7168, 5, 1), &kArgon2Rust},
      {"PHP's Argon2", Argon2(65536, 4, 1), &kArgon2Rust},
      {"Werkzeug's scrypt", Scrypt(15), &kScryptOpt},
      {"scrypt N=2^14 r=16", Scrypt(14, 16), &kScryptOpt},
      {"scrypt N=2^15 r=1", Scrypt(15, 1), &kScryptOpt},
      {"scrypt N=2^14 p=5", Scrypt(14, 8, 5)},
      {"bcrypt cost 12", Bcrypt(12), &kBcryptRust},
      {"PBKDF2-SHA1 1,300,000", Pbkdf2(HashFunction::kSha1, 1'300'000, 20)},
      {"PBKDF2-SHA256 27,500, 64 B", Pbkdf2(HashFunction::kSha256, 27'500, 64)},
  };
  std::vector<Row> rows;
  for (const auto& [name, work, fastest] : settings) {
    Row row = {name, {work}, {}, {Comparison{}}};
    if (fastest != nullptr) row.comparisons.push_back({{fastest}});
    AddBoth(rows, row);
  }
  Row mix = {"a mix of them all", {}, kBusy, {Comparison{}}};
  for (const Setting& setting : settings) mix.works.emplace_back(setting.work);
  rows.push_back(mix);
  return rows;
}

// Calls so short that their fixed costs decide.
std::vector<Row> Small() {
  const std::pair<const char*, Work> works[] = {
      {"Argon2id 8 KiB t=1", Argon2(8, 1, 1)},
      {"scrypt N=2", Scrypt(1)},
      {"bcrypt cost 4", Bcrypt(4)},
      {"PBKDF2-SHA256 1", Pbkdf2(HashFunction::kSha256, 1, 32)},
      {"Salsa20 64 B", Keystream{Cipher::kSalsa, 64}},
      {"Salsa20 1500 B", Keystream{Cipher::kSalsa, 1500}},
      {"ChaCha20 64 B", Keystream{Cipher::kChaCha, 64}},
      {"ChaCha20 1500 B", Keystream{Cipher::kChaCha, 1500}},
  };
  std::vector<Row> rows;
  for (const auto& [name, work] : works) {
    rows.push_back({name, {work}, kAlone, {Comparison{}}, kLibrary});
  }
  return rows;
}

void RetargetForAvx2(Row& row) {
  const Peer& usual = UsualPeer(row.works[0]);
  const bool argon2 = &usual == &kLibargon2;
  row.comparisons = {{{&usual}, row.load == kBusy && !argon2 ? 2 : 0.97}};
  if (argon2 &&
      std::get<kernels::Argon2Params>(std::get<Kdf>(row.works[0]).params)
              .lanes == 1) {
    row.comparisons[0].peers.push_back(&kLibsodium);
  }
}

}  // namespace

std::vector<RowGroup> RowGroups(std::optional<kernels::Isa> isa) {
  std::vector<Row> targets = Targets();
  if (isa == kernels::Isa::kAvx2) {
    for (Row& row : targets) RetargetForAvx2(row);
  }
  return {{"targets", targets},   {"digest", PackedDigests()},
          {"mixers", Mixers()},   {"bandwidth", Bandwidth()},
          {"untuned", Untuned()}, {"small", Small()}};
}

}  // namespace saltern::bench
