#include "kernels/argon2/argon2.h"

#include <gtest/gtest.h>

#include "kernels/workspace.h"
#include "tests/kernels/harness.h"
#include "tests/support/vectors.h"

namespace saltern::kernels {
namespace {

TEST(Argon2, GivesKnownAnswers) {
  for (testing::Row& row :
       testing::ReadRows("raw-outputs.jsonl", "algorithm", "argon2.*")) {
    SCOPED_TRACE(row.where());
    const std::string name = row.Text("algorithm");
    const Argon2Params params = {
        .variant = name == "argon2d"   ? Argon2Variant::kD
                   : name == "argon2i" ? Argon2Variant::kI
                                       : Argon2Variant::kId,
        .version = static_cast<uint32_t>(row.Number("version")),
        .memory_kib = static_cast<uint32_t>(row.Number("m_kib")),
        .passes = static_cast<uint32_t>(row.Number("t")),
        .lanes = static_cast<uint32_t>(row.Number("p"))};
    const std::string password = row.Hex("password_hex");
    const std::string salt = row.Hex("salt_hex");
    const std::string secret = row.Hex("secret_hex");
    const std::string data = row.Hex("associated_data_hex");
    const std::string expected = row.Text("output_hex");
    const size_t length = row.Number("length");

    for (const Kernel& kernel : testing::EachRoutine(kArgon2Spec)) {
      std::string tag(length, '\0');
      RunAlone(*NewArgon2Job(
          kernel, params,
          {AsBytes(password), AsBytes(salt), AsBytes(secret), AsBytes(data)},
          AsMutableBytes(tag)));
      EXPECT_EQ(testing::ToHex(tag), expected) << kernel.name();
    }
  }
}

TEST(Argon2, SharesStepsOnlyWhenTooLargeForTheCache) {
  for (const Kernel& kernel : testing::EachRoutine(kArgon2Spec)) {
    const auto is_solitary = [&](uint32_t memory_mib) {
      uint8_t tag[32];
      const Argon2Params params = {
          .memory_kib = memory_mib << 10, .passes = 1, .lanes = 1};
      return NewArgon2Job(kernel, params, {}, tag)->needs().solitary;
    };
    SCOPED_TRACE(kernel.name());
    EXPECT_TRUE(is_solitary(12));
    EXPECT_EQ(is_solitary(19), kernel.choice(1).name != "avx512");
    EXPECT_FALSE(is_solitary(25));
  }
}

}  // namespace
}  // namespace saltern::kernels
