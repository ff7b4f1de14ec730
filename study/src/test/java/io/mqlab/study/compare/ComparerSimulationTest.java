package io.mqlab.study.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Change.Outcome;
import io.mqlab.result.compare.Comparison;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Error rates, from seeded runs whose true figures are known. */
class ComparerSimulationTest {
  private static final List<String> FIGURES =
      List.of(
          "/throughput/sentPerSecond",
          "/throughput/receivedPerSecond",
          "/latency/publish/p50Ms",
          "/latency/publish/p99Ms",
          "/latency/endToEnd/p50Ms",
          "/latency/endToEnd/p99Ms");
  // With no threshold, every difference in the bad direction is an alarm.
  private static final Criteria STRICTEST = Criteria.parse("0", Optional.empty());
  private static final int TRIALS = Integer.getInteger("trials", 300);

  private final Random random = new Random(2014);
  private String name;

  @BeforeEach
  void remember(TestInfo test) {
    name = test.getDisplayName();
  }

  /** Each figure has noise of its own, which is the worst case for a family of tests. */
  @ParameterizedTest
  @CsvSource({"normal, 3, 3", "normal, 5, 5", "stalls, 5, 5", "skewed, 5, 5", "normal, 2, 10"})
  void identicalRunsRaiseAtMostFivePercentFalseAlarms(String noise, int baseRuns, int newRuns) {
    List<Comparison> results =
        Stream.generate(
                () ->
                    judge(
                        runs(baseRuns, noise(noise), 1), runs(newRuns, noise(noise), 1), STRICTEST))
            .limit(TRIALS)
            .toList();

    assertThat(results.get(0).decidingChanges()).isEqualTo(FIGURES.size());
    assertThat(share(results, Verdict.FAIL)).isLessThanOrEqualTo(0.05);
  }

  @Test
  void aFifthLessThroughputIsCaughtAndNeverCleared() {
    List<Comparison> results = pairs(0.03, 0.8);

    assertThat(share(results, Verdict.FAIL)).isGreaterThan(0.95);
    assertThat(share(results, Verdict.PASS)).isZero();
  }

  @Test
  void noiseThatCouldHideARegressionIsUnknownNotAPass() {
    assertThat(share(pairs(0.2, 0.9), Verdict.UNKNOWN)).isGreaterThan(0.95);
  }

  @Test
  void quietIdenticalRunsAreCleared() {
    assertThat(share(pairs(0.01, 1), Verdict.PASS)).isGreaterThan(0.95);
  }

  @ParameterizedTest
  @CsvSource({"2, 2, 1", "3, 3, 1", "2, 20, 1", "20, 2, 1", "5, 5, 3"})
  void anIntervalMissesTheTrueChangeAboutAsSeldomAsItSays(int baseRuns, int newRuns, double wider) {
    long misses =
        Stream.generate(
                () ->
                    Statistics.change(
                        values(baseRuns, 0.05), values(newRuns, 0.05 * wider), 0.05, 1, true, 0))
            .limit(4000)
            .filter(it -> Set.of(Outcome.BETTER, Outcome.REGRESSION).contains(it.outcome()))
            .count();

    // 5% of 4,000 is 200, give or take 14, and Welch's interval is itself an approximation.
    assertThat(misses).isLessThan(250);
  }

  @Test
  void theIntervalIsWelchsOnLogarithms() {
    // Logarithms 0, 0.1, 0.2 and 0.5, 0.6, 0.7: an error of 0.08165, and t(4) is 2.7764.
    List<Double> base = Stream.of(0.0, 0.1, 0.2).map(Math::exp).toList();
    List<Double> other = Stream.of(0.5, 0.6, 0.7).map(Math::exp).toList();

    Change change = Statistics.change(base, other, 0.05, 1, false, 0.05);

    assertThat(Math.log1p(change.interval().low())).isCloseTo(0.2733, within(1e-4));
    assertThat(Math.log1p(change.interval().high())).isCloseTo(0.7267, within(1e-4));
  }

  private DoubleSupplier noise(String kind) {
    return switch (kind) {
      case "stalls" -> () -> 0.03 * random.nextGaussian() + (random.nextInt(10) == 0 ? 1 : 0);
      case "skewed" -> () -> 0.3 * random.nextExponential();
      default -> () -> 0.1 * random.nextGaussian();
    };
  }

  private List<Double> values(int count, double deviation) {
    return Stream.generate(() -> Math.exp(deviation * random.nextGaussian())).limit(count).toList();
  }

  private List<Comparison> pairs(double deviation, double speed) {
    DoubleSupplier noise = () -> deviation * random.nextGaussian();
    return Stream.generate(() -> judge(runs(5, noise, 1), runs(5, noise, speed), Criteria.USUAL))
        .limit(TRIALS / 3)
        .toList();
  }

  private static RunSet runs(int count, DoubleSupplier logNoise, double speed) {
    List<ComparedRun> trials =
        IntStream.range(0, count)
            .mapToObj(
                number -> {
                  MadeUpRun run = new MadeUpRun();
                  for (String figure : FIGURES) {
                    double truth = figure.startsWith("/throughput") ? speed : 1;
                    run.times(figure, truth * Math.exp(logNoise.getAsDouble()));
                  }
                  return ComparedRun.of(Path.of(String.valueOf(number)), run.result());
                })
            .toList();
    return new RunSet("runs", Optional.empty(), List.of(new VariantRuns("bench", "", trials)), 0);
  }

  private static Comparison judge(RunSet base, RunSet other, Criteria criteria) {
    return Comparer.between(base, other).judge(criteria, Path.of(""));
  }

  /** Prints the tally too: docs/comparing.md quotes it, from -Dtrials=3000. */
  private double share(List<Comparison> results, Verdict verdict) {
    Map<Verdict, Long> tally =
        results.stream().collect(groupingBy(Comparison::verdict, TreeMap::new, counting()));
    if (System.getProperty("trials") != null) {
      System.out.println(name + ": " + tally);
    }
    return (double) tally.getOrDefault(verdict, 0L) / results.size();
  }
}
