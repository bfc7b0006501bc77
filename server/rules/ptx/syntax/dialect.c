#include "rules/ptx/syntax/dialect.h"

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

static const struct {
  const char *opcodes, *modifiers; /* NULL modifiers: any */
  const char *advice;
} ADVICE[] = {
    {"mma wmma wgmma tcgen05", NULL,
     "AMD's matrix cores have other shapes and register layouts: rewrite the tile with rocWMMA, "
     "or with __builtin_amdgcn_mfma_* (gfx9) and __builtin_amdgcn_wmma_* (gfx11 and later)"},
    {"ldmatrix stmatrix movmatrix", NULL,
     "It moves fragments in the layout of NVIDIA's tensor cores: use rocWMMA's load_matrix_sync "
     "and store_matrix_sync, along with the mma that it feeds"},
    {"cp", "bulk",
     "AMD has no tensor memory accelerator: let the block's threads copy the tile, then call "
     "__syncthreads()"},
    {"tensormap", NULL, "AMD has no tensor memory accelerator: pass pointers and strides instead"},
    {"mbarrier", NULL, "AMD has no barriers in shared memory: restructure around __syncthreads()"},
    {"cp", "mbarrier", "AMD has no barriers in shared memory: restructure around __syncthreads()"},
    {"fence", "proxy mbarrier_init",
     "It orders asynchronous copies, which AMD lacks: remove it when you rewrite those"},
    {"mapa getctarank clusterlaunchcontrol", NULL,
     "AMD has no clusters of blocks: exchange the data through global memory"},
    {"barrier fence ld st atom red cvta", "cluster shared::cluster",
     "AMD has no clusters of blocks: exchange the data through global memory"},
    {"bar barrier", "arrive",
     "AMD has one barrier for the whole block, at which all wait: restructure around "
     "__syncthreads()"},
    {"multimem", NULL, "AMD has no multicast memory: use RCCL, or access each peer in turn"},
    {"tex tld4 txq suld sust sured suq", NULL,
     "Call HIP's texture and surface functions, such as tex2D and surf2Dread"},
    {"exit ret", NULL, "AMD can only end a whole wave: return from the kernel instead"},
    {"call", NULL, "Call the function from C++"},
};

const char *ptx_advice(const PtxStatement *statement) {
  for (size_t i = 0; i < COUNT_OF(ADVICE); i++)
    if (str_in(statement->opcode, ADVICE[i].opcodes) &&
        (!ADVICE[i].modifiers || ptx_has_modifier(statement, ADVICE[i].modifiers)))
      return ADVICE[i].advice;
  return NULL;
}
