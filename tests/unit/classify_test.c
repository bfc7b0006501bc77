#include "harness.h"

#include "compiler/diagnostics/classify.h"

TEST(errors_give_their_names_and_types) {
  Classification member = classify_message(STR("no member named 'size' in 'Box<T>'"));
  CHECK_INT(member.kind, MESSAGE_NO_MEMBER);
  CHECK_STR(undeclared_name(&member), "size");
  CHECK_STR(member.type, "Box<T>");

  Classification typo =
      classify_message(STR("use of undeclared identifier 'a'; did you mean 'b'?"));
  CHECK(typo.kind == MESSAGE_UNDECLARED && typo.has_suggestion);
  CHECK_STR(typo.name, "a");

  Classification header = classify_message(STR("'a.h' file not found with <angled> include"));
  CHECK_STR(header.name, "a.h");
  CHECK_STR(undeclared_name(&header), "");
}

TEST(only_a_pointer_can_take_a_void_pointer) {
  Str alias = STR("assigning to 'Ints' (aka 'int *') from incompatible type 'void *'");
  CHECK_STR(classify_message(alias).type, "Ints");
  Str number = STR("cannot initialize a variable of type 'int' with an rvalue of type 'void *'");
  CHECK_INT(classify_message(number).kind, MESSAGE_BAD_CONVERSION);
}

TEST(notes_tell_a_use_from_a_declaration) {
  CHECK_INT(classify_message(STR("in instantiation of function 'f<int>' requested here")).kind,
            MESSAGE_INSTANTIATION);
  CHECK_INT(classify_message(STR("in implicit constructor for 'A' first required here")).kind,
            MESSAGE_REQUIRED_HERE);
  CHECK_INT(classify_message(STR("previous definition is here")).kind, MESSAGE_PREVIOUS);
  CHECK_INT(classify_message(STR("'f' declared here")).kind, MESSAGE_DECLARED_HERE);
}

TEST(a_conversion_has_its_source_first_however_it_is_worded) {
  static const char *const TEXTS[] = {
      "cannot initialize a variable of type 'Plan' (aka 'struct P *') with an rvalue of type 'int'",
      "incompatible integer to pointer conversion assigning to 'Plan' (aka 'P *') from 'int'",
      "incompatible integer to pointer conversion passing 'int' to parameter of type 'Plan' (aka "
      "'P *const')",
      "static_cast from 'int' to 'Plan' (aka 'P *') is not allowed",
      "candidate function not viable: no known conversion from 'int' to 'Plan' (aka 'P *') for "
      "12th argument",
  };
  for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
    Classification message = classify_message(str_from(TEXTS[i]));
    CHECK_STR(message.types[0].canonical, "int");
    CHECK_STR(message.types[1].written, "Plan");
    CHECK_STR(message.types[1].canonical, "P *");
    CHECK_INT(message.argument, message.kind == MESSAGE_CANDIDATE ? 12 : 0);
  }
}

TEST(narrowing_gives_its_target) {
  Classification message = classify_message(
      STR("non-constant-expression cannot be narrowed from type 'size_t' (aka 'unsigned long') to "
          "'Count' (aka 'unsigned short') in initializer list"));
  CHECK_INT(message.kind, MESSAGE_NARROWING);
  CHECK_STR(message.types[0].written, "Count");
  CHECK_STR(message.types[0].canonical, "unsigned short");
}

TEST(a_candidate_says_why_it_is_rejected) {
  Classification side = classify_message(
      STR("candidate function not viable: call to __device__ function from __host__ function"));
  CHECK(side.kind == MESSAGE_CANDIDATE && side.rejection == REJECTED_DEVICE_ONLY);

  Classification index =
      classify_message(STR("candidate function not viable: no known conversion from 'const "
                           "__hip_builtin_blockDim_t' to 'uint3' for 1st argument"));
  CHECK_INT(index.rejection, REJECTED_OTHERWISE);
  CHECK_STR(index.builtin_index, "blockDim");
}
