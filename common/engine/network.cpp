#include "common/engine/network.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ttt::engine {

namespace {

// The loops over neurons are plain, so that the compiler turns them into vector instructions.
template <int Sign>
void add_weights(Network::Neurons& neurons, const Network::Neurons& weights) {
  Network::Neurons sums;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = static_cast<std::int16_t>(neurons[i] + (Sign * weights[i]));
  }
  neurons = sums;
}

/// Each neuron is held between 0 and 1, squared, and multiplied by its weight.
int weigh(const Network::Neurons& neurons, const Network::Neurons& weights) {
  Network::Neurons squares;
  for (std::size_t i = 0; i < neurons.size(); ++i) {
    const std::int16_t held = std::min<std::int16_t>(std::max<std::int16_t>(neurons[i], 0), unit);
    squares[i] = static_cast<std::int16_t>(held * held);
  }
  const int sum = std::inner_product(squares.begin(), squares.end(), weights.begin(), 0);
  return sum / (unit * unit);
}

}  // namespace

std::string to_bytes(const Network& network) {
  std::string bytes;
  for (const auto weight : std::bit_cast<std::array<std::uint16_t, weight_count>>(network)) {
    bytes += {static_cast<char>(weight), static_cast<char>(weight >> 8)};
  }
  return bytes;
}

Network network_from(std::string_view bytes) {
  const auto byte = [bytes](std::size_t at) { return static_cast<std::uint8_t>(bytes.at(at)); };
  std::array<std::uint16_t, weight_count> weights{};
  for (std::size_t i = 0; i < weight_count; ++i) {
    weights[i] = byte(2 * i) | (byte((2 * i) + 1) << 8);
  }
  return std::bit_cast<Network>(weights);
}

const Network& trained_network() {
  static const Network network = network_from(weight_files().front().bytes);
  return network;
}

Evaluation::Evaluation(const Network& network, const Grid& grid) : network_(&network) {
  neurons_.x = neurons_.o = network.biases[static_cast<std::size_t>(grid.tiebreak())];
  for (const std::uint8_t board : members_of(all_nine)) update(grid, board);
}

void Evaluation::update(const Grid& grid, std::size_t board) {
  const auto& inputs = network_->inputs[board];
  for (const Mark mark : both_marks) {
    const Features now = features_of(grid, mark, board);
    const Features before = std::exchange(features_[mark][board], now);
    for_each_feature(now & ~before, [&](std::size_t gained) {
      add_weights<+1>(neurons_[mark], inputs[gained].own);
      add_weights<+1>(neurons_[opponent(mark)], inputs[gained].other);
    });
    for_each_feature(before & ~now, [&](std::size_t lost) {
      add_weights<-1>(neurons_[mark], inputs[lost].own);
      add_weights<-1>(neurons_[opponent(mark)], inputs[lost].other);
    });
  }
}

int Evaluation::score(const Grid& grid) const {
  const Network::Output& output = network_->outputs[Network::situation_of(grid)];
  const int sum = output.bias + weigh(neurons_[grid.mover()], output.mover) +
                  weigh(neurons_[opponent(grid.mover())], output.waiter);
  return std::clamp(sum, -max_score, max_score);
}

std::uint64_t Evaluation::hash(const Grid& grid) const {
  std::uint64_t hash = 0;
  const auto stir_in = [&hash](std::uint64_t bits) {
    hash = (hash ^ bits) * 0x9E37'79B9'7F4A'7C15;  // 2^64 over the golden ratio.
    hash ^= hash >> 32;
  };
  stir_in(Network::situation_of(grid) + 1);
  for (std::size_t board = 0; board < 9; ++board) {
    stir_in((std::uint64_t{features_[grid.mover()][board]} << feature_count) |
            features_[opponent(grid.mover())][board]);
  }
  return hash;
}

}  // namespace ttt::engine
