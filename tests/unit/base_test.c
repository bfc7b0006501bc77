#include "harness.h"

#include "base/lines.h"
#include "base/map.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "base/version.h"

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
