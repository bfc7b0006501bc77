// Runs the program that its argument names.
#include "programs.cuh"

#include "faulty.cuh"
#include "right.cuh"

int main(int argc, char **argv) {
  for (Program *program = Program::all; program && argc == 2; program = program->next)
    if (strcmp(program->name, argv[1]) == 0) {
      program->run();
      return 0;
    }
  return 9;
}
