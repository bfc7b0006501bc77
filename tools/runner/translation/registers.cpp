#include "translation/registers.h"

#include <set>

namespace runner {

namespace {

constexpr Register unassigned = ~Register{0};

struct Life {
  const Block *home = nullptr;  // where an op writes it
  const Op *last_use = nullptr; // that op, if nothing reads it
  bool escapes = false;         // to another block, or along an edge
};

std::vector<Life> lives_of(const Function &function) {
  std::vector<Life> lives(function.register_count);
  for (const Block &block : function.blocks) {
    for (const Op &op : block.ops) {
      for (const Register in : op.in) {
        lives[in].escapes |= lives[in].home != &block;
        lives[in].last_use = &op;
      }
      for (const Register out : op.out) {
        lives[out].home = &block;
        lives[out].last_use = &op;
      }
    }
    for (const Edge &edge : block.edges)
      for (const Move &move : edge.moves) lives[move.from].escapes = true;
  }
  return lives;
}

} // namespace

std::vector<Move> in_sequence(const std::vector<Move> &moves, u32 &register_count) {
  std::vector<Move> saves, rest;
  std::set<Register> overwritten;
  for (Move move : moves) {
    if (overwritten.contains(move.from)) {
      saves.push_back({register_count++, move.from});
      move.from = saves.back().to;
    }
    overwritten.insert(move.to);
    rest.push_back(move);
  }
  saves.insert(saves.end(), rest.begin(), rest.end());
  return saves;
}

void share_registers(Function &function) {
  const std::vector<Life> lives = lives_of(function);
  const auto is_brief = [&](Register old) { return lives[old].home && !lives[old].escapes; };
  std::vector<Register> numbers(function.register_count, unassigned), free;
  function.register_count = 0;
  const auto renumber = [&](Register &old) {
    if (numbers[old] == unassigned && is_brief(old) && !free.empty()) {
      numbers[old] = free.back();
      free.pop_back();
    }
    if (numbers[old] == unassigned) numbers[old] = function.register_count++;
    old = numbers[old];
  };

  for (Block &block : function.blocks) {
    for (Op &op : block.ops) {
      std::set<Register> ending;
      for (std::vector<Register> *registers : {&op.in, &op.out})
        for (Register &each : *registers) {
          const bool ends = is_brief(each) && lives[each].last_use == &op;
          renumber(each);
          if (ends) ending.insert(each);
        }
      free.insert(free.end(), ending.begin(), ending.end());
    }
    for (Edge &edge : block.edges)
      for (Move &move : edge.moves) {
        renumber(move.from);
        renumber(move.to);
      }
  }
  for (Register &parameter : function.parameters) renumber(parameter);
  for (Constant &constant : function.constants) renumber(constant.in);
}

} // namespace runner
