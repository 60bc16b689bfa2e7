#include "parallel/mpi.hpp"

#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <utility>

#include "parallel/launcher.hpp"

namespace cmatune {
namespace {

namespace mpi = boost::mpi;

// Open MPI spends 0.2 s probing for fast networks, of no use to ranks that share one machine.
// The user's own choice stands.
void skip_networks_on_one_machine() {
  if (!ranks_share_one_machine()) return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self,vader", 0);
}

// Messages travel as plain bytes: with serialised types, Boost.MPI splits a message in two, and
// pending receives then complete out of order.
class BoostMailbox final : public MpiMailbox {
 public:
  explicit BoostMailbox(Liveness::Report report) : liveness_(*this, std::move(report)) {}

  [[nodiscard]] int own_rank() const override { return world_.rank(); }
  [[nodiscard]] int ranks() const override { return ranks_; }

  void send(const Message& message) override {
    Transfer& transfer = outgoing_.emplace_back(
        Transfer{message.rank, encode(message.subject, message.ticket, message.body)});
    transfer.request = world_.isend(message.rank, 0, transfer.bytes.data(),
                                    static_cast<int>(transfer.bytes.size()));
    if (transfer.request.test()) outgoing_.pop_back();
  }

  std::optional<Message> poll() override {
    // One at a time and in turn, since each test that fails polls the whole network.
    while (!outgoing_.empty() && outgoing_.front().request.test()) outgoing_.pop_front();
    if (!outgoing_.empty()) outgoing_.splice(outgoing_.end(), outgoing_, outgoing_.begin());
    // Open MPI's probe looks first and fetches afterwards, so only a second one is up to date.
    if (!start_receiving()) start_receiving();
    for (auto transfer = incoming_.begin(); transfer != incoming_.end(); ++transfer) {
      const bool is_next = std::none_of(incoming_.begin(), transfer, [&](const Transfer& earlier) {
        return earlier.rank == transfer->rank;
      });
      if (!is_next || !transfer->request.test()) continue;
      Message message{transfer->rank};
      Decoder{transfer->bytes}(message.subject, message.ticket, message.body);
      incoming_.erase(transfer);
      return message;
    }
    return std::nullopt;
  }

  Liveness& liveness() override { return liveness_; }

  void close(int status) override {
    // An abort flushes nothing.
    std::fflush(stdout);
    const bool in_order = own_rank() == 0 ? liveness_.dismiss_ranks() : status == 0;
    // Launchers take a code of 0 for none, and would report the ranks that they kill instead. An
    // exit status has eight bits, so 256 comes out as 0.
    if (!in_order) mpi::environment::abort(status == 0 ? 256 : status);
    for (Transfer& transfer : outgoing_) transfer.request.wait();
  }

 private:
  struct Transfer {
    int rank;
    Bytes bytes;
    mpi::request request;
  };

  // A long message needs its sender's help, and the sender may be busy; so no receive blocks.
  bool start_receiving() {
    const auto status = world_.iprobe();
    if (!status) return false;
    const int size = status->count<char>().value();
    Transfer& transfer = incoming_.emplace_back(Transfer{status->source(), Bytes(size, '\0')});
    transfer.request = world_.irecv(transfer.rank, 0, transfer.bytes.data(), size);
    return true;
  }

  mpi::environment environment_{mpi::threading::serialized};
  mpi::communicator world_;
  int ranks_ = world_.size();
  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;
  Liveness liveness_;
};

}  // namespace

std::unique_ptr<MpiMailbox> start_mpi(Liveness::Report report) {
  skip_networks_on_one_machine();
  return std::make_unique<BoostMailbox>(std::move(report));
}

}  // namespace cmatune
