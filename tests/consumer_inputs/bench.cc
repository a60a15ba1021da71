// Replays stimulus on a CXXRTL model. Each line of standard input is one step: a hexadecimal
// value for each input. The arguments name the inputs, then "--", then the outputs.
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "design.cc"

int main(int count, char **arguments) {
  auto design = cxxrtl_design_create();
  cxxrtl::debug_items items;
  design->module->debug_info(&items, nullptr, "");
  std::vector<const cxxrtl::debug_item *> inputs, outputs, *ports = &inputs;
  for (int at = 1; at < count; at++) {
    if (std::string(arguments[at]) == "--") ports = &outputs;
    else ports->push_back(&items[arguments[at]]);
  }
  for (std::string digits;;) {
    for (auto input : inputs) {
      if (!(std::cin >> digits)) return 0;
      for (size_t chunk = 0; chunk * 32 < input->width; chunk++) {
        size_t rest = digits.size() > 8 ? digits.size() - 8 : 0;
        input->next[chunk] = std::stoul("0" + digits.substr(rest), nullptr, 16);
        digits.resize(rest);
      }
    }
    // The second step carries the registers' new values to the outputs.
    design->module->step();
    design->module->step();
    std::printf("=");
    for (auto output : outputs) {
      std::printf(" ");
      for (size_t chunk = (output->width + 31) / 32; chunk-- > 0;) std::printf("%08x", output->curr[chunk]);
    }
    std::printf("\n");
  }
}
