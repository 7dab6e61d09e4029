// How the memory that the arenas leave is shared out.

#ifndef SALTERN_SERVER_DAEMON_BUDGET_H_
#define SALTERN_SERVER_DAEMON_BUDGET_H_

#include <cstddef>
#include <optional>

namespace saltern::daemon {

// What the operator asked for. Unset values follow the memory.
struct BudgetWishes {
  std::optional<int> max_held;
  std::optional<int> max_queued;
  std::optional<int> max_connections;
  std::optional<size_t> max_message_memory_bytes;
  size_t max_request_bytes = 0;
  bool tls = false;
};

struct Budget {
  size_t max_held = 0;
  size_t max_queued = 0;
  int max_connections = 0;
  size_t max_message_memory_bytes = 0;
};

// `spare_bytes` is what the arenas leave of the container, or of the machine.
Budget ShareOut(size_t spare_bytes, const BudgetWishes& wishes);

}  // namespace saltern::daemon

#endif  // SALTERN_SERVER_DAEMON_BUDGET_H_
