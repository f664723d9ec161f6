#include <switchback/data/dataset.hpp>
#include <switchback/data/npy.hpp>
#include <switchback/data/read_table.hpp>

#include "support/folder.hpp"
#include "support/tensors.hpp"

using namespace support;
using Words = std::vector<std::string>;

namespace {

struct Reader : Folder {
  [[nodiscard]] sb::Table read(const std::string& text, const sb::ReadOptions& options = {}) const {
    return sb::read_table(file(text), options);
  }

  [[nodiscard]] Verdict is_refused(const std::string& text,
                                   std::initializer_list<std::string_view> words) const {
    return refuses([&] { return sb::Dataset(read(text), {}); }, words);
  }
};

std::string npy(const std::string& dictionary, const std::string& elements) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size()) + '\0' +
         dictionary + elements;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tables, Reader)

BOOST_AUTO_TEST_CASE(a_table_as_people_save_it_reads_like_the_clean_one) {
  for (const std::string text : {
           "size,kind,cost\n1.5,cat,-2\n2.25,dog,1000\n3,cat,7\n",
           "size;kind;cost\n1,5;cat;-2\n2,25;dog;1.000\n3;cat;7",
           "\xEF\xBB\xBFsize\tkind\tcost\r\n1.5\tcat\t-2\r\n2.25\tdog\t1000\r\n3\tcat\t7\r\n",
           "size,kind,cost\r1.5,cat,\u22122\r2.25,dog,\"1,000\"\r+3,cat,7e0\r",
           "  size  kind   cost\n  ----  ----   ----\n  1,5   cat      -2\n  2,25  dog    1000\n  "
           "3     cat       7\n",
           "\"Size\" , \"KIND\" , Cost ,\n\n 1.5 , \"cat\" , -2 "
           ",\n,,,\n2.25,dog,1000,\n3,cat,7,\n\n",
           "Pets, by size\nExported:,today\n\nsize,kind,cost\n1.5,cat,-2\n2.25,dog,1000\n3,cat,7\n",
           "Pets;;\nsize;kind;cost\n(m);;(EUR)\n1.5;cat;-2\n# a remark\n2.25;dog;1000\n3;cat;7\n",
           "# size kind cost\n1.5 cat -2\n2.25 dog 1000\n3 cat 7\n",
           "kind,size,cost\ncat,1.5,-2\ndog,2.25,1000\ncat,3,7\nTotal,6.75,1005\n",
           "\"size\",\"kind\",\"cost\"\n\"1\",1.5,cat,-2\n\"2\",2.25,dog,1000\n\"3\",3,cat,7\n",
           "| size | kind | cost |\n|---|---|---|\n| 1.5 | cat | -2 |\n| 2.25 | dog | 1000 |\n| 3 "
           "| cat | 7 |\n",
       }) {
    BOOST_TEST_CONTEXT(text) {
      const sb::Dataset data(read(text), {.target = "cost"});
      BOOST_TEST(data.schema.features.size() == 2);
      const sb::Dataset chosen(read(text), {"cost", Words{"size", "kind"}});
      BOOST_TEST(same(chosen.X, Array{{1.5, 0}, {2.25, 1}, {3, 0}}));
      BOOST_TEST(same(chosen.y, Array{-2, 1000, 7}));
    }
  }
}

BOOST_AUTO_TEST_CASE(with_no_header_the_first_row_is_data) {
  const sb::Table table = read("1,M,2.5\n2,B,3.5\n");
  BOOST_TEST(same(table["column3"], Array{2.5, 3.5}));
  BOOST_TEST(table.text(0, table.position_of("2")) == "M");
  BOOST_TEST(read("a,x\nb,y\na,x\n").rows() == 3);
  BOOST_TEST(read("1990,a\n1991,b\n1992,a\n").rows() == 3);
  BOOST_TEST(read("a,1\nb,4\nAverage,2.5\n").rows() == 2);
  BOOST_TEST(same(read("NA,1\n2,3\n4,5\n")["2"], Array{1, 3, 5}));
  BOOST_TEST(read("0,1,2\n5,7,9\n", {.header_line = 0}).rows() == 2);
  BOOST_TEST(same(read("0,1,2\n5,7,9\n", {.header_line = 1})["0"], Array{5}));
}

BOOST_AUTO_TEST_CASE(quotes_hold_separators_line_ends_and_quotes) {
  const sb::Table table = read("a,b\n1,\"x, \"\"y\"\"\r\nz\"\n2,5\" nail\n3,\"\"\n");
  BOOST_TEST(table.text(0, 1) == "x, \"y\"\r\nz");
  BOOST_TEST(table.text(1, 1) == "5\" nail");
  BOOST_TEST(table.text(2, 1).empty());
  BOOST_TEST(table.place(1).ends_with("line 4"));
}

BOOST_AUTO_TEST_CASE(a_postal_code_keeps_its_leading_zero) {
  const sb::Table table = read("zip,month\n08123,01\n10001,12\n");
  BOOST_TEST(table.text(0, 0) == "08123");
  BOOST_TEST(same(table["month"], Array{1, 12}));
}

BOOST_AUTO_TEST_CASE(rows_that_cross_the_reading_windows_are_whole) {
  std::string text = "n,word\r\n";
  for (int i = 0; i < 200'000; ++i) {
    text += fmt::format("{},\"w\n{}\"\r\n", i, i % 3);
  }
  const sb::Table table = sb::read_table(packed(text));
  BOOST_TEST(same(table["n"], xt::arange<double>(200'000)));
  BOOST_TEST(same(table["word"], fmod(table["n"], 3)));
  BOOST_TEST(table.place(199'999).ends_with("line 400000"));
  BOOST_TEST(is_refused(text + "many,w\n", {"line 400002", "'n'", "'many'"}));
}

BOOST_AUTO_TEST_CASE(what_is_wrong_or_ambiguous_is_pointed_at) {
  BOOST_TEST(
      is_refused("a,b\n1,2\n3,oops\n5,6\n7,8\n", {"line 3", "'b'", "'oops'", "not a number"}));
  BOOST_TEST(is_refused("a,b\n1,oops\n3,4\n5,6\n7,8\n", {"line 2", "'oops'"}));
  BOOST_TEST(is_refused("a;b\n1,234;1\n2,345;2\n", {"line 2", "'a'", "'1,234'", "decimal"}));
  BOOST_TEST(is_refused("a;b\n1.234;1\n2.345;2\n", {"line 2", "'1.234'", "decimal"}));
  BOOST_TEST(is_refused("a,b\n1,2\n3\n5,6\n", {"line 3", "1 cell"}));
  BOOST_TEST(is_refused("a,b\n1,2\n3,4,5\n5,6\n", {"line 3", "3 cells"}));
  BOOST_TEST(is_refused("a,b\n1,2\n3,\"4\n5,6\n", {"line 3", "never closed"}));
  BOOST_TEST(is_refused("a,b\n1,Cat\n2,cat\n", {"line 3", "letter case"}));
  BOOST_TEST(is_refused("a,b\n1,2 kg\n2,3.5 kg\n3,4 kg\n", {"'2 kg'", "'kg'"}));
  BOOST_TEST(is_refused("a,b\n1,inf\n2,3\n", {"line 2", "'b'", "infinite"}));
  BOOST_TEST(is_refused("a,a\n1,2\n", {"both named 'a'"}));
  BOOST_TEST(is_refused("0,1,2\n5,7,9\n", {"line 1", "header or data"}));
  BOOST_TEST(is_refused("a,b\n1,caf\xE9\n", {"line 2", "UTF-8"}));
  BOOST_TEST(is_refused(std::string("\xFF\xFEx\0", 4), {"UTF-16"}));
  BOOST_TEST(is_refused("a,b\n", {"no rows"}));
  BOOST_TEST(is_refused("land,2019,2020\nA,1,2\nB,3,4\n", {"line 1", "header or data"}));
  BOOST_TEST(is_refused("x\n1,5\n2,5\n", {"decimal mark", "separator"}));
  BOOST_TEST(same(read("x\n1,5\n2,5\n", {.decimal = ','})["x"], Array{1.5, 2.5}));
  BOOST_TEST(is_refused("x,y\nabc,1\n1,2\n3,4\n5,6\n", {"line 2, column 'x'"}));
  BOOST_TEST(same(read("a;b\n1,234;1\n", {.decimal = ','})["a"], Array{1.234}));
  BOOST_TEST(refuses([&] { return read("width,b\n1,2\n")["widht"]; }, {"Did you mean 'width'"}));
}

BOOST_AUTO_TEST_CASE(only_used_columns_cost_rows_or_raise_faults) {
  const sb::Table table =
      read("y,a,b,c\n1,2,NA,1\n2,,3,x\n3,4,5,2\n4,-999,6,3\n", {.missing = {"-999"}});
  const sb::Dataset data(table, {"y", Words{"a"}});
  BOOST_TEST(same(data.y, Array{1, 3}));
  BOOST_TEST(data.rows_left_out == 2);
  BOOST_TEST(data.notes.at(0).contains("2 rows"));
}

BOOST_AUTO_TEST_CASE(ids_and_dates_are_left_out_with_a_note) {
  std::string text = ",id,day,x,y\n";
  for (int i = 0; i < 1200; ++i) {
    text += fmt::format("{},{},{}-01-01,{},1\n", i, 7 * i, 1000 + i, i % 5);
  }
  const sb::Dataset data(read(text), {.target = "y"});
  BOOST_TEST(data.X.shape() == (Shape{1200, 1}));
  BOOST_TEST(data.notes.size() == 3);
  BOOST_TEST(refuses([&] { return sb::Dataset(read(text), {"y", Words{"day"}}); },
                     {"'day'", "1200", "limit"}));
}

BOOST_AUTO_TEST_CASE(many_categories_with_many_rows_each_are_a_feature) {
  std::string text = "state,share,y\n";
  for (int i = 0; i < 600; ++i) {
    text += fmt::format("{},{}%,1\n", i % 51 == 0 ? "NA" : fmt::format("S{}", i % 51), i);
  }
  BOOST_TEST(is_refused(text, {"'share'", "'%'"}));
  const sb::Dataset data(read(text, {.categorical = {"share"}, .not_missing = {"NA"}}),
                         {.target = "y"});
  BOOST_TEST(data.X.shape() == (Shape{600, 1}));
  BOOST_TEST(data.schema.features.at(0).categories.size() == 51);
}

BOOST_AUTO_TEST_CASE(a_split_is_seeded_and_parts_the_rows) {
  const sb::Dataset data(sb::arange(100.0));
  const auto [train, test] = sb::split(data, 0.25, 3);
  BOOST_TEST(test.rows() == 25);
  BOOST_TEST(same(sort(sb::concatenate({train.y, test.y})), data.y));
  BOOST_TEST(same(sb::split(data, 0.25, 3).test.y, test.y));
  BOOST_TEST(!same(sb::split(data, 0.25, 4).test.y, test.y));
  BOOST_TEST(refuses([&] { return sb::split(data, 1); }, {"empty"}));
}

BOOST_AUTO_TEST_CASE(libsvm_fills_in_zeros) {
  const sb::Table table = read("# three rows\n-1\n+1 qid:4 3:0.5 1:2 # remark\n2 2:-1e2\r\n");
  BOOST_TEST(same(table.values(), Array{{-1, 0, 0, 0}, {1, 2, 0, 0.5}, {2, 0, -100, 0}}));
  BOOST_TEST(same(table["x3"], Array{0, 0.5, 0}));
  BOOST_TEST(same(read("1 0:5 1:6\n")["x0"], Array{5}));
  BOOST_TEST(is_refused("1 1:2\n1 2:x\n", {"line 2", "'2:x'"}));
  BOOST_TEST(is_refused("1 1:2 1:3\n", {"twice"}));
}

BOOST_AUTO_TEST_CASE(npy_is_read_in_either_order_of_bytes_and_axes) {
  const std::string shorts("\0\1\0\2\0\3\0\4\0\5\xFF\xFA", 12);
  const auto array = [&](const char* order) {
    return file(npy(
        fmt::format("{{'descr': '>i2', 'fortran_order': {}, 'shape': (2, 3), }}", order), shorts));
  };
  BOOST_TEST(same(sb::read_npy(array("False")), Array{{1, 2, 3}, {4, 5, -6}}));
  BOOST_TEST(same(sb::read_table(array("True")).values(), Array{{1, 3, 5}, {2, 4, -6}}));
  const Tensor one = sb::read_npy(file(npy(
      "{'descr': '<f4', 'fortran_order': False, 'shape': (), }", std::string("\0\0\xC0\x3F", 4))));
  BOOST_TEST(one.dtype() == sb::DType::float32);
  BOOST_TEST(same(one, 1.5));
  BOOST_TEST(
      is_refused(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", ""), {"objects"}));
}

BOOST_AUTO_TEST_CASE(what_is_past_a_limit_is_refused) {
  BOOST_TEST(
      is_refused(npy("{'descr': '<f8', 'fortran_order': False, 'shape': (1000000, 1000000), }", ""),
                 {"limit is 16 GiB"}));
  BOOST_TEST(is_refused("1 1000000000000:1\n", {"line 1", "limit"}));
  std::string wide;
  for (int i = 0; i < 3000; ++i) {
    wide += "1 999999:1\n";
  }
  BOOST_TEST(is_refused(wide, {"limit is 16 GiB"}));
  const auto bomb = packed(std::string(1 << 20, ' ') + "1\n", 80);
  BOOST_TEST(refuses([&] { return sb::read_table(bomb); }, {"gzip bomb"}));
}

BOOST_AUTO_TEST_SUITE_END()
