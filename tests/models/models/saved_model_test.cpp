#include <sstream>

#include "examples.hpp"
#include "support/folder.hpp"

using namespace support;

namespace {

constexpr const char* version_1 = VERSION_1_FOLDER "/logistic.json";

std::string content_of(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(saved_models, Folder)

BOOST_AUTO_TEST_CASE(every_kind_predicts_the_same_after_loading) {
  const Tensor X = uneven_features(60);
  const Tensor y = noisy_scores(X);
  const sb::Dataset classes(X, (y > 0) + (y > 1));
  const sb::Curve curve("y = a*u + v*w^b", {{"a", 1.0}, {"b", 0.1}});
  for (const sb::ModelFit& found :
       {fit(sb::Linear{}, {X, y}), fit(sb::Poisson{}, classes), fit(sb::Logistic{}, {X, y > 0}),
        fit(sb::Softmax{}, classes), fit(sb::SVM{}, classes), fit(sb::Perceptron{}, classes),
        fit(sb::Adaline{}, classes), fit(sb::NaiveBayes{}, classes), fit(curve, {X, y}),
        fit(sb::MLP{{4, 3}, sb::MLP::Activation::tanh}, classes),
        fit(sb::Distribution{"multi-normal"}, classes)}) {
    found.model.save(path() / "model.json");
    BOOST_TEST_INFO(found.model.parts().kind);
    BOOST_TEST(
        near(sb::Model::load(path() / "model.json").predict(X), found.model.predict(X), 1e-12, 1));
  }
}

BOOST_AUTO_TEST_CASE(a_version_1_file_opens_and_matches_columns_by_name) {
  const sb::Model model = sb::Model::load(version_1);
  const sb::Predictions found = model.predict(
      model.read_table(file("Colour,other,SIZE\nred,x,-1\nBLUE,x,1\ngreen,x,1\nred,x,\n")));
  BOOST_TEST(same(found.values, Array{0, 1, not_a_number, not_a_number}));
  BOOST_TEST(near(view(found.probabilities.value(), xt::range(0, 2), 1),
                  sigmoid(Tensor(Array{-2.5, 2.5}))));
  BOOST_TEST(found.notes.at(1).contains("line 4"));
  BOOST_TEST(found.notes.at(1).contains("'green'"));
  const std::string csv = model.to_csv(found);
  BOOST_TEST(csv.starts_with("prediction,p(=no),p(yes)\n'=no,0.92"));
  BOOST_TEST(csv.ends_with("\nNA,,\nNA,,\n"));
  BOOST_TEST(refuses([&] { return model.predict(sb::read_table(file("size\n1\n"))); },
                     {"no column 'colour'"}));
}

BOOST_AUTO_TEST_CASE(an_empty_row_keeps_its_place_among_the_predictions) {
  const sb::Model model =
      fit(sb::Linear{}, {expand_dims(sb::arange(3.0), 1), Array{0, 2, 4}}).model;
  for (const char* text : {"x1\n1\n\n3\n\n", "x1\n1\n\"\"\n3\n", "x1,y\n1,\n,\n3,\n,\n"}) {
    BOOST_TEST(near(model.predict(model.read_table(file(text))).values, Array{2, not_a_number, 6}));
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_or_newer_file_is_refused) {
  const auto is_refused = [&](const std::string& part, const std::string& instead,
                              std::string_view words) {
    std::string text = content_of(version_1);
    text.replace(text.find(part), part.size(), instead);
    return refuses([&] { return sb::Model::load(file(text)); }, {words});
  };
  BOOST_TEST(is_refused("\"version\":1", "\"version\":2", "newer"));
  BOOST_TEST(is_refused("1}", "", "not a whole"));
  BOOST_TEST(is_refused("[2]", "[-2]", "damaged"));
  BOOST_TEST(is_refused("[2]", "[1000000000000]", "damaged"));
  BOOST_TEST(is_refused("\"blue\",", "", "damaged"));
  BOOST_TEST(is_refused("1.0]", "7.0]", "damaged"));
  BOOST_TEST(is_refused("logistic", "linear", "damaged"));
  BOOST_TEST(
      refuses([&] { return sb::Model::load(file(std::string(100'000, '['))); }, {"not a whole"}));
}

BOOST_AUTO_TEST_CASE(columns_with_no_header_must_keep_their_places) {
  const sb::Table table = sb::read_table(file("3,1,0\n5,2,1\n4,1,1\n8,3,5\n"));
  const sb::Model model = fit(sb::Linear{}, {table, {.target = "1"}}).model;
  BOOST_TEST(
      refuses([&] { return model.predict(sb::read_table(file("1,0\n2,1\n"))); }, {"by position"}));
}

BOOST_AUTO_TEST_SUITE_END()
