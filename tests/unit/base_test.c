#include "harness.h"

#include "base/lines.h"
#include "base/map.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "base/version.h"

static Str random_text(Arena *arena, uint64_t *seed, uint32_t longest) {
  size_t len = test_random(seed, longest);
  char *bytes = arena_alloc(arena, len);
  for (size_t i = 0; i < len; i++) bytes[i] = "aAbb  @`\n\r\0\xC1"[test_random(seed, 12)];
  return (Str){bytes, len};
}

static size_t find_plainly(Str text, Str needle, bool (*is_same)(Str, Str)) {
  for (size_t at = 0; at + needle.len <= text.len; at++)
    if (is_same(str_slice(text, at, at + needle.len), needle)) return at;
  return STR_NPOS;
}

TEST(searches_by_words_agree_with_searches_by_bytes) {
  uint64_t seed = 3;
  for (int round = 0; round < 50000; round++) {
    Str text = random_text(arena, &seed, 40), needle = random_text(arena, &seed, 4);
    CHECK(str_find(text, needle) == find_plainly(text, needle, str_eq));
    CHECK(str_find_ignoring_case(text, needle) == find_plainly(text, needle, str_eq_ignoring_case));
    size_t feed = str_find_char(text, '\n'), carriage = str_find_char(text, '\r'), last = STR_NPOS;
    CHECK(str_find_line_end(text) == (feed < carriage ? feed : carriage));
    for (size_t i = 0; i < text.len; i++)
      if (text.ptr[i] == 'A') last = i;
    CHECK(str_find_last_char(text, 'A') == last);
    bool is_among = false;
    for (Str rest = text; rest.len && needle.len;) is_among |= str_eq(str_cut(&rest, ' '), needle);
    CHECK(str_is_among(needle, text) == is_among);
  }
}

static int compare_starts(const void *a, const void *b) {
  return compare_sizes(((const Range *)a)->start, ((const Range *)b)->start);
}

TEST(a_sort_keeps_equal_items_in_their_order) {
  uint64_t seed = 4;
  for (uint32_t count = 0; count < 200; count++) {
    RangeVec items = {0};
    for (uint32_t i = 0; i < count; i++)
      VEC_PUSH(arena, &items, (Range){test_random(&seed, 20), i});
    VEC_SORT(&items, compare_starts);
    for (size_t i = 1; i < items.len; i++) {
      Range a = items.items[i - 1], b = items.items[i];
      CHECK(a.start < b.start || (a.start == b.start && a.end < b.end));
    }
  }
}

TEST(slices_are_searched_within_their_bounds) {
  CHECK_INT(str_find(STR("aab\0ab"), STR("\0a")), 3);
  CHECK(!str_contains(str_slice(STR("abc"), 0, 2), STR("bc")));
  CHECK(str_in(STR("b"), "a b c") && !str_in(STR("b"), "ab bc"));
  CHECK_INT(str_distance(STR("cudaMaloc"), STR("CudaMalloc")), 1);
}

TEST(text_and_maps_survive_growth) {
  Map map = {0};
  StrBuf out = {arena};
  for (size_t i = 0; i < 1000; i++) {
    Str key = str_format(arena, "%zu", i);
    map_put(arena, &map, key, (void *)key.ptr);
    strbuf_add_number(&out, i);
  }
  CHECK_STR(str_from(map_get(&map, STR("512"))), "512");
  CHECK(!map_get(&map, STR("1000")));
  CHECK(out.len == 2890 && str_ends_with(strbuf_str(&out), STR("998999")));
  CHECK_INT(str_format(arena, "%.*s!", STR_ARG(strbuf_str(&out))).len, 2891);
}

TEST(paths_resolve_without_the_disk) {
  CHECK_STR(path_resolve(arena, STR("/a/b"), STR("../c/./d.h")), "/a/c/d.h");
  CHECK_STR(path_resolve(arena, STR("/a"), STR("../../x")), "/x");
  CHECK_STR(path_resolve(arena, STR("a"), STR("../../x")), "../x");
  CHECK_STR(path_resolve(arena, STR("/a"), STR("/b//c/")), "/b/c");
  CHECK_STR(path_relative(arena, STR("/a/b"), STR("/a/bc/d")), "../bc/d");
  CHECK_STR(path_relative(arena, STR("/"), STR("/a")), "a");
  CHECK(!path_is_within(STR("/ab"), STR("/a")));
}

TEST(every_kind_of_line_end_counts) {
  Lines lines = lines_index(arena, STR("a\r\nb\rc\n\nd"));
  CHECK_INT(lines.starts.len, 5);
  CHECK_INT(lines_find(&lines, 5), 2);
  CHECK_STR(str_range(lines.text, lines_range(&lines, 0)), "a");
  CHECK_STR(line_ending_at(STR("a\r\nb"), 4), "\r\n");
}

TEST(stray_bytes_are_replaced) {
  CHECK_STR(utf8_repair(arena, STR("\xC3\xA9\xE9!")), "\xC3\xA9\xEF\xBF\xBD!");
  CHECK_INT(utf8_decode(STR("\xED\xA0\x80"), NULL), 0);
  CHECK_INT(utf8_decode(STR("\xC0\x80"), NULL), 0);
}

TEST(versions_order_by_number) {
  CHECK(version_parse(STR("7.13")) > version_parse(STR("7.2.1")));
  CHECK_INT(version_parse(STR("7")), VERSION(7, 0));
  CHECK_INT(version_parse(STR("6.x")), 0);
}
