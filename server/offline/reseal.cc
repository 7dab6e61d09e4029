// reseal and unseal: change the pepper of a whole table, with no password.

#include <string>

#include "absl/strings/str_cat.h"
#include "server/offline/commands.h"
#include "server/offline/failure.h"
#include "server/offline/table.h"
#include "server/passwords/seal.h"
#include "server/refusal.h"

namespace saltern::offline {
namespace {

using passwords::Key;
using passwords::Keyring;

// Some formats take any text as their salt. Such a hash may not be the same in
// a table as in the column, and would then be stored wrong.
absl::Status CheckFitsTable(std::string_view hash, const Row& row) {
  if (hash.find_first_of("\t\r\n") != std::string_view::npos) {
    return Refusal(Reason::kHashUnsupported,
                   "the hash holds a tab or a line break, so only a login can "
                   "unseal it");
  }
  if (row.id && hash.find('\\') != std::string_view::npos) {
    return Refusal(Reason::kHashUnsupported,
                   "the hash holds a backslash, which a database may take as "
                   "an escape; convert it on a line with no id");
  }
  return absl::OkStatus();
}

// What the row should hold, sealed with `key` unless that is null.
absl::StatusOr<std::string> Convert(const Row& row, const Keyring& keyring,
                                    const Key* key, size_t max_hash_length) {
  if (!row.shape.ok()) return row.shape;
  if (row.marker() != formats::Marker::kNone) return std::string(row.hash);

  const absl::StatusOr<passwords::Opened> opened =
      passwords::Open(keyring, row.hash);
  if (!opened.ok()) return opened.status();
  // A seal would hide the damage, or a value that another program still reads.
  if (opened->key == nullptr) {
    const auto parsed = formats::ParseStoredHash(opened->hash);
    if (!parsed.ok()) return parsed.status();
  }
  if (opened->key == key) return std::string(formats::TrimStoredHash(row.hash));
  if (opened->key == nullptr || key == nullptr) {
    absl::Status status = CheckFitsTable(opened->hash, row);
    if (!status.ok()) return status;
  }

  absl::StatusOr<std::string> stored = passwords::Seal(key, opened->hash);
  if (stored.ok() && max_hash_length != 0 && stored->size() > max_hash_length) {
    return Refusal(
        Reason::kHashTooLong,
        absl::StrCat("the hash would have ", stored->size(),
                     " characters; --max_hash_length is ", max_hash_length));
  }
  return stored;
}

int Rewrite(const ResealOptions& options, bool seal, const Streams& streams) {
  if (options.keyring.empty()) return Fail(streams, "--keyring is required");
  const absl::StatusOr<Keyring> keyring = Keyring::Read(options.keyring);
  if (!keyring.ok()) return Fail(streams, keyring.status().message());
  const Key* key = seal ? keyring->sealing_key() : nullptr;
  if (seal && key == nullptr) {
    return Fail(streams,
                "every key in --keyring is open-only, so none can seal; to "
                "remove the pepper, use salternd unseal");
  }

  uint64_t failures = 0;
  TableReader table(streams);
  while (const std::optional<Row> row = table.Next()) {
    const absl::StatusOr<std::string> stored =
        Convert(*row, *keyring, key, options.max_hash_length);
    if (row->id) streams.out << *row->id << '\t' << row->hash << '\t';
    streams.out << (stored.ok() ? *stored : row->hash) << '\n';
    if (stored.ok()) continue;
    ++failures;
    table.HideProgress();
    streams.err << absl::StrCat(row->Where(), ": ", stored.status().message(),
                                "\n");
  }
  if (failures > 0) streams.err << "lines left unchanged: " << failures << '\n';
  return Finish(streams, failures == 0 ? kSuccess : kIncomplete);
}

}  // namespace

int Reseal(const ResealOptions& options, const Streams& streams) {
  return Rewrite(options, /*seal=*/true, streams);
}

int Unseal(const ResealOptions& options, const Streams& streams) {
  return Rewrite(options, /*seal=*/false, streams);
}

}  // namespace saltern::offline
