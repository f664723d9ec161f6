// Files that cannot be resumed or written, and users' own parts in a checkpoint.
#include <sys/resource.h>

#include <boost/crc.hpp>
#include <csignal>

#include "optim/driver/runs.hpp"

using namespace by_hand;
namespace fs = std::filesystem;

namespace {

const sb::Options short_run{.max_iterations = 12};
const sb::BatchOptions batches{.epochs = 3, .batch_size = 4};

/// A file of Adam on `parabola_fit`, after five steps.
struct Saved : Scratch {
  template <class Options>
  void save(const Options& options, const sb::Method& method = sb::Adam{}) const {
    Session session(parabola_fit(), method, options);
    for (int step = 0; step < 5; ++step) {
      session.step();
    }
    session.save(file);
  }

  /// Loading must fail with these `words`, and leave the run and the file as they were.
  template <class Options>
  void check_unloadable(std::string_view words, Options options,
                        const Problem& task = parabola_fit(),
                        const sb::Method& method = sb::Adam{}) const {
    const std::string bytes = read_file(file);
    const auto whole = optimize(task, method, options);
    Session session(task, method, options);
    session.step();
    check_refused([&] { session.load(file); }, words);
    const auto found = session.finish();
    check_same(found, whole);
    BOOST_TEST(found.evaluations == whole.evaluations);
    options.checkpoint.path = file;
    check_refused([&] { optimize(task, method, options); }, words);
    BOOST_TEST((read_file(file) == bytes));
  }
};

/// Mends the checksum, which is the last four bytes.
std::string sealed(std::string bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size() - 4);
  for (std::size_t i = 0; i < 4; ++i) {
    bytes[bytes.size() - 4 + i] = static_cast<char>(crc.checksum() >> (8 * i));
  }
  return bytes;
}

/// While it lives, this process can write no file of more than 100 bytes.
class FullDisk {
 public:
  FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{100, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

void write_downhill(const sb::Iterate& at, double length, std::span<double> p) {
  std::ranges::transform(at.gradient, p.begin(), [=](double g) { return -length * g; });
}

struct FadingDirection {
  double length = 1;

  void direction(const sb::Iterate& at, std::span<double> p) {
    length *= 0.9;
    write_downhill(at, length, p);
  }
};

struct FadingAdvance {
  double length = 1;

  static void direction(const sb::Iterate& at, std::span<double> p) { write_downhill(at, 1, p); }
  void advance(const sb::Iterate& at, double step, std::span<double> next) {
    length *= 0.9;
    write_downhill(at, step * length, next);
    std::ranges::transform(next, at.x, next.begin(), std::plus());
  }
};

struct FadingSearch {
  double length = 1;

  std::optional<double> search(sb::Line& /*line*/) { return length *= 0.9; }
};

struct FadingRule {
  double length = 1;
  Status status = Status::stopped;

  std::optional<sb::Stop> check(const sb::Iterate& /*at*/) {
    length *= 0.9;
    return length < 0.4 ? std::optional(sb::Stop{status, "faded"}) : std::nullopt;
  }
};

template <class Part>
struct WithState : Part {
  void state(sb::Archive& archive) { archive("length", this->length); }
};

struct Steady {
  double length = 1;

  void direction(const sb::Iterate& at, std::span<double> p) const {
    write_downhill(at, length, p);
  }
};

/// Saves one member of each kind.
struct Keeper : Steady {
  struct Members {
    double number = 0;
    std::size_t count = 0;
    bool flag = false;
    std::string text{};
    Vector numbers{};
  };

  Members* members;

  void state(sb::Archive& archive) const {
    archive("number", members->number);
    archive("count", members->count);
    archive("flag", members->flag);
    archive("text", members->text);
    archive("numbers", members->numbers);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(checkpoint_files, Saved)

BOOST_AUTO_TEST_CASE(every_truncation_and_a_flipped_bit_in_any_byte_are_refused) {
  save(batches);
  const std::string bytes = read_file(file);
  Session session(parabola_fit(), sb::Adam{}, batches);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << (i % 8)));
    for (const std::string& damaged : {bytes.substr(0, i), flipped}) {
      fs::remove(file);
      write_file(file, damaged);
      check_refused([&] { session.load(file); }, "cannot be read");
    }
  }
  check_same(session.finish(), optimize(parabola_fit(), sb::Adam{}, batches));
  write_file(file, bytes + '\n');
  check_unloadable("cut short or damaged", batches);
}

BOOST_AUTO_TEST_CASE(what_is_no_checkpoint_is_refused_and_not_overwritten) {
  for (const std::string& bytes : {std::string(), std::string("a,b\n"), std::string(999, '\x81')}) {
    write_file(file, bytes);
    check_unloadable("is no checkpoint", short_run);
  }
  write_file(file, sealed("a switchback checkpoint" + std::string(99, ' ')));
  check_unloadable("not a CBOR map", short_run);
  Session session(parabola_fit(), sb::Adam{}, short_run);
  check_refused([&] { session.load(folder); }, "cannot be read");
  check_refused([&] { session.load(folder / "absent"); }, "absent cannot be read");
}

BOOST_AUTO_TEST_CASE(a_later_version_is_refused) {
  save(short_run);
  std::string bytes = read_file(file);
  bytes.at(bytes.find("version\x01") + 7) = '\x02';
  write_file(file, sealed(bytes));
  check_unloadable("version 2, which needs a later Switchback", short_run);
}

BOOST_AUTO_TEST_CASE(a_file_of_another_point_is_refused) {
  save(short_run);
  Problem other = parabola_fit();
  for (const sb::Params& start :
       {point({1, 2, 3, 4}), sb::Params{{"x", sb::Tensor(xt::xarray<double>{{1, 2, 3}})}},
        sb::Params{{"x", sb::Tensor(xt::xarray<float>{1, 2, 3})}},
        sb::Params{{"y", point({1, 2, 3})["x"]}},
        sb::Params{{"x", point({1, 2, 3})["x"], sb::positive}}}) {
    other.start = start;
    check_unloadable("its point is", short_run, other);
  }
}

BOOST_AUTO_TEST_CASE(a_file_of_another_method_is_refused) {
  const std::vector<sb::Method> methods{sb::SGD{},
                                        sb::Momentum{},
                                        sb::Nesterov{},
                                        sb::AdaGrad{},
                                        sb::RMSProp{},
                                        sb::AdaDelta{},
                                        sb::Adam{},
                                        sb::AdamW{},
                                        sb::AMSGrad{},
                                        sb::GradientDescent{},
                                        sb::ConjugateGradient{},
                                        sb::ProximalGradient{},
                                        sb::BFGS{},
                                        sb::LBFGS{},
                                        sb::LBFGS{.memory = 2},
                                        sb::Newton{},
                                        sb::NewtonCG{},
                                        sb::GradientDescent{sb::BarzilaiBorwein{}},
                                        {Steady{}}};
  for (const sb::Method& saved : methods) {
    save(short_run, saved);
    for (const sb::Method& method : methods) {
      if (&method != &saved) {
        check_unloadable("is of another run", short_run, parabola_fit(), method);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_file_of_other_options_is_refused) {
  Problem other = parabola_fit();
  save(batches);
  check_unloadable("its kind is a mini-batch run", short_run);
  check_unloadable("its seed is 0, not 1", sb::BatchOptions{.batch_size = 4, .seed = 1});
  check_unloadable("its batch_size is 4, not 5", sb::BatchOptions{.batch_size = 5});
  check_unloadable("its sampling is",
                   sb::BatchOptions{.batch_size = 4, .sampling = sb::Sampling::with_replacement});
  other.examples = 11;
  check_unloadable("its number of examples is 10, not 11", batches, other);
  save(short_run);
  check_unloadable("its history is off", sb::Options{.max_iterations = 9, .history = true});
  check_unloadable("outside the bounds", sb::Options{.max_iterations = 9, .bounds = {.upper = 0}});
  other.goal = sb::Goal::maximum;
  check_unloadable("its goal is a minimum", short_run, other);
}

BOOST_AUTO_TEST_CASE(a_file_of_another_objective_is_refused) {
  save(short_run);
  check_unloadable("the objective was", short_run, parabola_fit(1));
  check_unloadable("the objective was", sb::Options{.max_iterations = 9, .penalty = {.l2 = 1}});
  for (const std::size_t epochs : {1U, 3U}) {  // at its end, and within an epoch
    save(sb::BatchOptions{.epochs = epochs, .batch_size = 4});
    check_unloadable("the objective was", batches, parabola_fit(1));
  }
}

BOOST_AUTO_TEST_CASE(a_path_that_cannot_be_written_fails_before_the_first_step) {
  const auto check = [](const fs::path& path) {
    const auto no_step = [](const sb::Progress&) { BOOST_ERROR("a step was taken"); };
    check_refused([&] { run(valley(), sb::LBFGS{}, {.callback = no_step, .checkpoint = {path}}); },
                  path.string());
  };
  write_file(file, "not a folder");
  check(folder / "absent" / "run");
  check(file / "run");
  check(folder);
}

BOOST_AUTO_TEST_CASE(a_failed_save_leaves_the_old_file_whole_and_no_other) {
  save(short_run);
  const std::string bytes = read_file(file);
  Session session(parabola_fit(), sb::Adam{}, short_run);
  const auto fails_on_a_full_disk = [](const auto& action) {
    const FullDisk full;
    try {
      action();
    } catch (const sb::Error& error) {
      return std::string_view(error.what()).starts_with("cannot write");
    }
    return false;
  };
  BOOST_TEST(fails_on_a_full_disk([&] { session.save(file); }));
  // A resumed run learns of it before its first step too.
  BOOST_TEST(fails_on_a_full_disk(
      [&] { return Session(parabola_fit(), sb::Adam{}, sb::Options{.checkpoint = {file}}); }));
  BOOST_TEST((read_file(file) == bytes));
  BOOST_TEST(std::distance(fs::directory_iterator(folder), {}) == 1);
  check_same(session.finish(), run(parabola_fit(), sb::Adam{}, short_run));
}

BOOST_AUTO_TEST_CASE(saving_keeps_a_link_and_the_files_rights) {
  constexpr fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  const fs::path target = folder / std::string(250, 'n');
  fs::create_symlink(target.filename(), file);
  save(short_run);
  fs::permissions(target, own);
  save(batches);
  BOOST_TEST(fs::is_symlink(file));
  BOOST_TEST((fs::status(target).permissions() == own));
  BOOST_CHECK_NO_THROW(Session(parabola_fit(), sb::Adam{}, batches).load(target));
}

BOOST_AUTO_TEST_CASE(a_users_parts_resume_if_they_name_their_state_or_have_none) {
  const auto check = [&](const sb::Method& method, const sb::Stopping& rules) {
    const sb::Options options{.max_iterations = 12, .stop = rules};
    save(options, method);
    Session session(parabola_fit(), method, options);
    session.load(file);
    check_same(session.finish(), run(parabola_fit(), method, options));
  };
  check({Steady{}, 0.5}, {});
  check({WithState<FadingDirection>{}, 0.5}, {});
  check({WithState<FadingAdvance>{}, 0.5}, {});
  check({Steady{}, WithState<FadingSearch>{}}, {});
  check(sb::Adam{}, {WithState<FadingRule>{}, sb::SmallStep{}, WithState<FadingRule>{}});
  check(sb::Adam{}, WithState<FadingRule>{{.length = 0.5, .status = Status::no_root}});
}

BOOST_AUTO_TEST_CASE(a_users_part_that_hides_its_state_is_refused_at_once) {
  const auto check = [&](const sb::Method& method, const sb::Stopping& rules, const char* words) {
    const sb::Options options{.stop = rules, .checkpoint = {file}};
    check_refused([&] { return Session(parabola_fit(), method, options); }, words);
    BOOST_TEST(!fs::exists(file));
  };
  check({FadingDirection{}, 0.5}, {}, "what your direction has learned");
  check({FadingAdvance{}, 0.5}, {}, "what your direction has learned");
  check({Steady{}, FadingSearch{}}, {}, "what your line search has learned");
  check(sb::Adam{}, FadingRule{}, "what your stopping rule has learned");
}

BOOST_AUTO_TEST_CASE(members_come_back_bit_for_bit) {
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  for (const double number : {0.1, -0.0, 3.0, 5e-324, 1e308, -HUGE_VAL, std::nan("")}) {
    Keeper::Members saved{number, SIZE_MAX, true, std::string("é\0,", 4), {number}};
    Keeper::Members loaded;
    save(short_run, {Keeper{{}, &saved}});
    Session(parabola_fit(), {Keeper{{}, &loaded}}, short_run).load(file);
    BOOST_TEST(bits(loaded.number) == bits(number));
    BOOST_TEST(bits(loaded.numbers.at(0)) == bits(number));
    BOOST_TEST(loaded.count == SIZE_MAX);
    BOOST_TEST(loaded.flag);
    BOOST_TEST(loaded.text == saved.text);
  }
}

BOOST_AUTO_TEST_SUITE_END()
