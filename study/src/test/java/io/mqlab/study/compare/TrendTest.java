package io.mqlab.study.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.TrendResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrendTest {
  private static final String SENT = "/throughput/sentPerSecond";
  private static final int TRIALS = 400;

  @TempDir Path folder;
  private int runs;

  /** The noise has a slow part, as a machine's has, and now and then a run is far off. */
  private static List<Double> noisy(Random random, double deviation, IntToDoubleFunction level) {
    List<Double> values = new ArrayList<>();
    double spell = random.nextGaussian();
    for (int run = 0; run < 30; run++) {
      spell = 0.3 * spell + Math.sqrt(1 - 0.09) * random.nextGaussian();
      values.add(
          level.applyAsDouble(run)
              * Math.exp(deviation * spell)
              * (random.nextInt(30) == 0 ? 0.6 : 1));
    }
    return values;
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.05, 0.3})
  void unchangedRunsAreSeldomMarked(double deviation) {
    Random random = new Random(1);
    long marked =
        Stream.generate(() -> new Shifts(noisy(random, deviation, run -> 100), 0.01, 0.05))
            .limit(TRIALS)
            .filter(it -> it.levels().size() > 1)
            .count();

    assertThat(marked).isLessThanOrEqualTo(TRIALS / 50);
  }

  @ParameterizedTest
  @CsvSource({"15, 0.05, 0.9", "5, 0.03, 0.9", "27, 0.02, 0.9"})
  void aSlowdownOfAFifthIsFoundWhereItBegan(int first, double deviation, double share) {
    Random random = new Random(2);
    long found =
        Stream.generate(
                () ->
                    new Shifts(noisy(random, deviation, run -> run < first ? 100 : 80), 0.01, 0.05))
            .limit(TRIALS)
            .filter(
                it ->
                    it.levels().stream()
                        .anyMatch(level -> level.from() > 0 && Math.abs(level.from() - first) <= 2))
            .count();

    assertThat((double) found / TRIALS).isGreaterThanOrEqualTo(share);
  }

  @ParameterizedTest
  @CsvSource({
    "100x30, pass, No figure has shifted",
    "100x20 80x10, fail, Acknowledged has been worse since run 21 of 30",
    "100x10 80x10 100x10, pass, better since run 21",
    "100x10 60x10 80x10, fail, worse since run 11",
    "100x20 125x10, pass, better since run 21",
    "100x20 97x10, pass, No figure has shifted",
    "100x29 80x1, unknown, in the latest run",
    "100x15 50x1 100x14, pass, No figure has shifted",
    "100x20 150x3 75x1, unknown, % in the latest run",
    "100x5, unknown, too few like runs"
  })
  void itFailsWhileAFigureStandsAtAWorseLevel(String levels, String verdict, String reason) {
    for (String level : levels.split(" ", 0)) {
      String[] parts = level.split("x", 0);
      add(Integer.parseInt(parts[1]), run -> run.times(SENT, Double.parseDouble(parts[0]) / 100));
    }

    assertThat(trend().verdict()).hasToString(verdict);
    assertThat(trend().reason()).contains(reason);
  }

  @Test
  void unlikeRunsAreKeptApartHoweverTheyAreSpelt() {
    add(8, run -> run.with("/settings/run.size", "100B").times(SENT, 3));
    add(4, run -> run.with("/environment/cores", "2").times(SENT, 0.5));
    add(4, run -> run);
    add(4, run -> run.with("/settings/run.rate", "1000").with("/settings/run.seed", "7"));

    assertThat(trend().verdict()).isEqualTo(Verdict.PASS);
    assertThat(trend().lines()).extracting(it -> it.runs().size()).containsExactly(8, 4, 8);
    assertThat(trend().lines().get(1).apart())
        .containsExactly(entry("cores", "2"), entry("run.size", "1KiB"));
  }

  @Test
  void aShiftNamesWhatChangedWithIt() {
    add(10, run -> run.with("/environment/broker", "4.3"));
    add(
        10,
        run ->
            run.with("/environment/broker", "4.4")
                .with("/settings/run.broker-version", "4.4")
                .times(SENT, 0.8));

    assertThat(trend().lines().get(0).figures().get(0).levels().get(1).changed())
        .containsExactly("broker: 4.3 to 4.4");
  }

  @Test
  void aLatestRunThatFailedOrIsUnlikeTheRestIsNoPass() throws IOException {
    add(10, run -> run);
    Files.writeString(Files.createDirectory(folder.resolve("cut")).resolve("result.json"), "{");
    assertThat(trend().findings())
        .singleElement()
        .extracting(Finding::evidence)
        .asString()
        .contains("cut/result.json");
    add(1, run -> run.with("/settings/run.size", "2KiB"));
    assertThat(trend().verdict()).isEqualTo(Verdict.UNKNOWN);
    add(1, run -> run.with("/verdict", "fail").with("/checks/delivery/verdict", "fail"));
    assertThat(trend().verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void anOldFailureIsForgivenAndARecentOneIsNot() {
    UnaryOperator<MadeUpRun> failed =
        run -> run.with("/verdict", "fail").with("/checks/delivery/verdict", "fail");
    add(1, run -> failed.apply(run).with("/settings/run.size", "2KiB"));
    add(10, run -> run);
    assertThat(trend().verdict()).isEqualTo(Verdict.PASS);
    add(2, failed);
    add(1, run -> run);
    assertThat(trend().verdict()).isEqualTo(Verdict.UNKNOWN);
    add(3, run -> run);
    assertThat(trend().verdict()).isEqualTo(Verdict.PASS);
    assertThat(trend().reason()).contains("2 of 16 runs failed");
  }

  @Test
  void aNewestRunThatLeftNoResultIsNoPass() throws IOException {
    add(10, run -> run);
    Path scenario =
        Files.writeString(
            Files.createDirectory(folder.resolve("killed")).resolve("scenario.yaml"),
            "mode: bench");
    Files.setLastModifiedTime(scenario, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(trend().reason()).isEqualTo("The newest runs did not finish: killed.");
  }

  @Test
  void oneBadNightOfRepeatsIsNoShift() throws IOException {
    for (int night = 0; night < 8; night++) {
      Path series = Files.createDirectory(folder.resolve("night" + night));
      Files.writeString(series.resolve("series.json"), "{}");
      for (int repeat = 0; repeat < 5; repeat++) {
        new MadeUpRun()
            .with(
                "/startedAt",
                Instant.EPOCH.plus(Duration.ofDays(night).plusMinutes(repeat)).toString())
            .times(SENT, (night == 7 ? 0.8 : 1) + 0.002 * repeat)
            .writeTo(series.resolve("run" + repeat));
      }
    }
    assertThat(trend().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(trend().lines().get(0).figures().get(0).levels()).hasSize(1);
  }

  private void add(int count, UnaryOperator<MadeUpRun> change) {
    for (int left = count; left > 0; left--) {
      String day = Instant.parse("2027-01-01T02:00:00Z").plus(Duration.ofDays(runs)).toString();
      change
          .apply(new MadeUpRun().with("/startedAt", day).times(SENT, 1 + 0.01 * (runs * 7 % 5 - 2)))
          // Their names are not in the order of time.
          .writeTo(folder.resolve("week" + runs % 3).resolve("run" + runs++));
    }
  }

  private TrendResult trend() {
    return Trend.of(RunHistory.read(folder, RunHistory.MOST_RUNS), Criteria.USUAL, folder);
  }
}
