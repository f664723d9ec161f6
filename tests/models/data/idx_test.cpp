#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <fstream>
#include <switchback/models.hpp>
#include <vector>

#include "support/folder.hpp"

namespace sb = switchback;
namespace fs = std::filesystem;
using Array = xt::xarray<double>;
using Bytes = std::vector<unsigned char>;
using sb::DType;

namespace {

constexpr const char* fashion_mnist = "/usr/share/datasets/fashion-mnist";

bool has_fashion_mnist(boost::unit_test::test_unit_id /*test*/) {
  return fs::exists(fashion_mnist);
}

/// A 2 x 3 array of unsigned bytes.
Bytes small_file() {
  return {0, 0, 0x08, 2, 0, 0, 0, 2, 0, 0, 0, 3, 0, 1, 2, 127, 128, 255};
}

class Folder : public support::Folder {
 public:
  [[nodiscard]] fs::path plain(const Bytes& bytes) const {
    return file({bytes.begin(), bytes.end()});
  }

  [[nodiscard]] fs::path gzipped(const Bytes& bytes) const {
    return packed({bytes.begin(), bytes.end()});
  }

  [[nodiscard]] Bytes gzip(const Bytes& bytes) const {
    std::ifstream stream(gzipped(bytes), std::ios::binary);
    return Bytes(std::istreambuf_iterator<char>(stream), {});
  }
};

/// Whether reading fails with a message that names the file and has these words.
boost::test_tools::assertion_result is_refused(const fs::path& file, std::string_view words,
                                               std::optional<DType> dtype = std::nullopt) {
  try {
    sb::read_idx(file, dtype);
    return false;
  } catch (const sb::Error& error) {
    const std::string message = error.what();
    boost::test_tools::assertion_result result(message.contains(words) &&
                                               message.contains(file.string()));
    result.message() << message;
    return result;
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(read_idx, Folder)

BOOST_AUTO_TEST_CASE(reads_plain_and_gzipped_files_alike) {
  for (const fs::path& file : {plain(small_file()), gzipped(small_file())}) {
    const sb::Tensor tensor = sb::read_idx(file);
    BOOST_TEST(tensor.dtype() == DType::int64);
    BOOST_TEST((tensor.array() == Array{{0, 1, 2}, {127, 128, 255}}));
  }
}

BOOST_AUTO_TEST_CASE(reads_each_element_type_as_big_endian) {
  const auto read_one = [&](unsigned char type_code, Bytes element) {
    element.insert(element.begin(), {0, 0, type_code, 1, 0, 0, 0, 1});
    return sb::read_idx(plain(element));
  };
  BOOST_TEST(read_one(0x09, {0xFE}).item() == -2);
  BOOST_TEST(read_one(0x0B, {0xFE, 0x01}).item() == -511);
  BOOST_TEST(read_one(0x0C, {0x80, 0, 0, 0x01}).item() == -2147483647);
  const sb::Tensor single = read_one(0x0D, {0xBF, 0xC0, 0, 0});
  BOOST_TEST(single.dtype() == DType::float32);
  BOOST_TEST(single.item() == -1.5);
  const sb::Tensor wide = read_one(0x0E, {0x3F, 0xB9, 0x99, 0x99, 0x99, 0x99, 0x99, 0x9A});
  BOOST_TEST(wide.dtype() == DType::float64);
  BOOST_TEST(wide.item() == 0.1);
}

BOOST_AUTO_TEST_CASE(converts_to_the_type_asked_for) {
  const sb::Tensor tensor = sb::read_idx(plain(small_file()), DType::float32);
  BOOST_TEST(tensor.dtype() == DType::float32);
  BOOST_TEST((tensor.array() == Array{{0, 1, 2}, {127, 128, 255}}));
  BOOST_TEST(is_refused(plain({0, 0, 0x0D, 0, 0xBF, 0xC0, 0, 0}), "cast", DType::int64));
}

BOOST_AUTO_TEST_CASE(reads_a_single_number_and_an_empty_array) {
  BOOST_TEST(sb::read_idx(plain({0, 0, 0x08, 0, 42})).item() == 42);
  BOOST_TEST(sb::read_idx(plain({0, 0, 0x08, 2, 0, 0, 0, 0, 0, 0, 0, 7})).shape() ==
             (sb::Shape{0, 7}));
}

BOOST_AUTO_TEST_CASE(reads_a_file_longer_than_its_buffer) {
  constexpr std::int64_t count = 0x0A0001;
  Bytes bytes{0, 0, 0x0B, 1, 0, 0x0A, 0, 0x01};
  std::vector<std::int64_t> expected;
  for (std::int64_t i = 0; i < count; ++i) {
    expected.push_back(i % 1009);
    bytes.push_back(static_cast<unsigned char>(expected.back() / 256));
    bytes.push_back(static_cast<unsigned char>(expected.back() % 256));
  }
  const sb::Tensor tensor = sb::read_idx(gzipped(bytes));
  BOOST_TEST(std::ranges::equal(tensor.elements<std::int64_t>(), expected));
}

BOOST_AUTO_TEST_CASE(refuses_a_missing_file_and_a_folder) {
  BOOST_TEST(is_refused(path() / "absent", "No such file"));
  BOOST_TEST(is_refused(path(), "Is a directory"));
}

BOOST_AUTO_TEST_CASE(refuses_a_file_cut_at_any_length) {
  for (Bytes bytes : {small_file(), gzip(small_file())}) {
    while (!bytes.empty()) {
      bytes.pop_back();
      BOOST_TEST(is_refused(plain(bytes), "copy it again"));
    }
  }
  Bytes bytes = small_file();
  bytes.pop_back();
  BOOST_TEST(is_refused(gzipped(bytes), "too small for the shape (2, 3)"));
}

BOOST_AUTO_TEST_CASE(refuses_bytes_after_the_elements) {
  Bytes bytes = small_file();
  bytes.push_back(0);
  BOOST_TEST(is_refused(plain(bytes), "goes on after"));
  BOOST_TEST(is_refused(gzipped(bytes), "goes on after"));
}

BOOST_AUTO_TEST_CASE(refuses_a_wrong_checksum) {
  Bytes bytes = gzip(small_file());
  bytes[bytes.size() - 8] ^= 1;
  BOOST_TEST(is_refused(plain(bytes), "damaged"));
}

BOOST_AUTO_TEST_CASE(refuses_other_formats) {
  BOOST_TEST(is_refused(plain({'l', 'a', 'b', 'e', 'l', ',', 'x'}), "not an IDX file"));
  BOOST_TEST(is_refused(plain({0, 0, 0x0A, 0, 1}), "00 00 0a"));
  BOOST_TEST(is_refused(gzipped(gzip(small_file())), "gzipped twice"));
  BOOST_TEST(is_refused(plain({0, 0, 0x08, 200}), "200 axes"));
}

BOOST_AUTO_TEST_CASE(refuses_a_header_that_claims_too_much) {
  const Bytes terabyte{0, 0, 0x08, 2, 0, 0x10, 0, 0, 0, 0x10, 0, 0};
  BOOST_TEST(is_refused(gzipped(terabyte), "the limit is 16 GiB"));
  Bytes wraps_to_zero{0, 0, 0x08, 64};
  for (int axis = 0; axis < 64; ++axis) {
    wraps_to_zero.insert(wraps_to_zero.end(), {0x80, 0, 0, 0});
  }
  BOOST_TEST(is_refused(plain(wraps_to_zero), "the limit is 16 GiB"));
  BOOST_TEST(is_refused(gzipped({0, 0, 0x08, 1, 0x40, 0, 0, 0}), "cut short"));
}

// The data set's authors state its sizes: 10,000 test images of 28 x 28, 1,000 of each class.
BOOST_AUTO_TEST_CASE(reads_fashion_mnist, *boost::unit_test::precondition(has_fashion_mnist)) {
  const fs::path folder = fashion_mnist;
  BOOST_TEST(sb::read_idx(folder / "t10k-images-idx3-ubyte.gz", DType::float32).shape() ==
             (sb::Shape{10'000, 28, 28}));
  const sb::Tensor labels = sb::read_idx(folder / "t10k-labels-idx1-ubyte.gz");
  for (std::int64_t label = 0; label < 10; ++label) {
    BOOST_TEST(std::ranges::count(labels.elements<std::int64_t>(), label) == 1000);
  }
}

BOOST_AUTO_TEST_SUITE_END()
