/* The versions and hashes of the support code. */
#include "harness.h"
#include "support/pieces.h"
#include "support/versions.h"

TEST(each_piece_has_the_hash_of_its_last_version) {
  for (const Support *piece = SUPPORT_PIECES; piece->name; piece++) {
    SupportVersion last = {0};
    for (const SupportVersion *row = SUPPORT_VERSIONS; row->name; row++) {
      if (strcmp(row->name, piece->name) != 0) continue;
      CHECK_INT(row->version, last.version + 1);
      last = *row;
    }
    uint32_t hash = support_stamp(arena, str_from(piece->name)).hash;
    if (hash != last.hash)
      test_fail(__FILE__, __LINE__,
                "add this row to server/support/versions.c: {\"%s\", %u, 0x%08x},", piece->name,
                last.version + 1, hash);
  }
}

TEST(a_change_of_meaning_or_of_a_comment_changes_the_hash) {
  static const char *const TEXTS[] = {
      "#define F(x) a \\\n b\n", "#define F(x) a\n b\n",
      "#define F (x) a b\n",     "#define F(x) ab\n",
      "#define F(x) a // b\n",   "#define F(x) a // c\n",
      "b\n#define F(x) a\n",     "#include <a>\n#define F(x) a b\n",
  };
  for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
    for (size_t j = 0; j < i; j++)
      CHECK(support_hash(arena, str_from(TEXTS[i]), NULL) !=
            support_hash(arena, str_from(TEXTS[j]), NULL));
}

TEST(the_hash_that_projects_store_stays_the_same) {
  SupportStamp stamp;
  CHECK_INT(support_hash(arena, STR("// hipls-support: version 3, hash 0000abcd\r\na"), &stamp),
            0xb249de4);
  CHECK(stamp.version == 3 && stamp.hash == 0xabcd);
}
