#include "rules/ptx/syntax/dialect.h"

#include "mappings/lists/ptx_advice.h"

/* With a type such as .u32 after them, these are PTX. Arm's NEON has such types too, after a v. */
#define TYPED_OPCODES                                                                              \
  "abs activemask add addc and atom bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy "   \
  "cvt cvta div dp2a dp4a ex2 fma fns getctarank ld ldu lg2 lop3 mad mad24 madc mapa match max "   \
  "min mov mul mul24 neg not or popc prmt rcp red redux rem rsqrt sad selp set setp shf shfl shl " \
  "shr sin slct sqrt st sub subc szext tanh testp vote xor alloca stacksave stackrestore .reg "    \
  ".shared .local .param"

/* With any modifier, these are. */
#define OWN_OPCODES                                                                                \
  "applypriority bar barrier clusterlaunchcontrol cp discard elect griddepcontrol isspacep "       \
  "istypep ldmatrix mbarrier membar mma movmatrix multimem nanosleep prefetch prefetchu "          \
  "setmaxnreg stmatrix suld suq sured sust tcgen05 tensormap tex tld4 txq wgmma wmma"

static size_t count_types(const PtxStatement *statement) {
  size_t count = 0;
  VEC_EACH (const Str, modifier, &statement->modifiers) count += ptx_type(*modifier) != NULL;
  return count;
}

static bool is_certain(const PtxStatement *statement) {
  Str opcode = statement->opcode;
  if (statement->kind != PTX_INSTRUCTION) return false;
  if (statement->modifiers.len == 0)
    return statement->has_semicolon && str_in(opcode, ".pragma brkpt pmevent");
  if (str_in(opcode, OWN_OPCODES)) return true;
  if (str_is(opcode, "fence")) return ptx_has_modifier(statement, "cta cluster gpu sys proxy");
  if (str_in(opcode, "vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 "
                     "vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4"))
    return count_types(statement) >= 2;
  return str_in(opcode, TYPED_OPCODES) &&
         (count_types(statement) || ptx_has_modifier(statement, "global shared b128"));
}

bool ptx_is_certain(const PtxProgram *program) {
  VEC_EACH (const PtxStatement, statement, program)
    if (is_certain(statement)) return true;
  return false;
}

bool ptx_is_plausible(const PtxProgram *program) {
  VEC_EACH (const PtxStatement, statement, program)
    if (statement->has_semicolon && str_in(statement->opcode, "trap exit")) return true;
  return false;
}

bool is_amd_assembly(const PtxProgram *program) {
  VEC_EACH (const PtxStatement, statement, program) {
    Str rest = statement->opcode;
    if (str_in(str_cut(&rest, '_'), "v s ds global flat buffer tbuffer scratch image") && rest.len)
      return true;
  }
  return false;
}

const char *ptx_advice(const PtxStatement *statement) {
  for (size_t i = 0; i < COUNT_OF(PTX_ADVICE); i++)
    if (str_in(statement->opcode, PTX_ADVICE[i].opcodes) &&
        (!PTX_ADVICE[i].modifiers || ptx_has_modifier(statement, PTX_ADVICE[i].modifiers)))
      return PTX_ADVICE[i].advice;
  return NULL;
}
