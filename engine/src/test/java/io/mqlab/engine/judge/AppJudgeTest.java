package io.mqlab.engine.judge;

import static io.mqlab.check.Verdict.FAIL;
import static io.mqlab.check.Verdict.PASS;
import static io.mqlab.check.Verdict.UNKNOWN;
import static io.mqlab.engine.judge.SimulatedApp.LOAD;
import static io.mqlab.engine.judge.SimulatedApp.between;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.mqlab.check.Verdict;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AppJudgeTest {
  private static final IntPredicate AT_THE_KILL = between(570, 600);

  @TempDir Path folder;

  static Stream<Arguments> cases() {
    return Stream.of(
        row(
            "all comes through",
            app -> {},
            PASS,
            0L,
            "All 1,000 acknowledged messages came through"),
        row(
            "a buffer dies",
            app -> app.skips = AT_THE_KILL,
            FAIL,
            30L,
            "30 of 1,000 acknowledged messages were lost, with no result in invoices. They were"
                + " sent between 5.7 s and 6.0 s, around the fault kill-app: app1 was killed. The"
                + " topic orders still holds them, and the group billing has committed past them."),
        row(
            "one message dies",
            app -> app.skips = between(599, 600),
            FAIL,
            1L,
            "the application's doing"),
        row(
            "it crashes by itself",
            app -> {
              app.killed = false;
              app.exits = List.of(new AppSeen.Exit(6000, 139));
              app.skips = AT_THE_KILL;
            },
            FAIL,
            30L,
            "app1 ended by itself at 6.0 s, with the code 139"),
        row(
            "it crashes, and loses nothing",
            app -> app.exits = List.of(new AppSeen.Exit(3000, 1)),
            PASS,
            0L,
            "It exited by itself 1 time"),
        row(
            "it commits on and writes no more",
            app -> app.skips = between(590, 2 * LOAD),
            FAIL,
            410L,
            "has committed past them"),
        row(
            "it hangs, and a timer commits the message in hand",
            app -> {
              app.skips = between(600, 2 * LOAD);
              app.waiting = between(603, LOAD);
              app.tookAll = false;
            },
            UNKNOWN,
            null,
            "stuck in orders at offset 200 of partition 0"),
        row(
            "it is slow",
            app -> {
              app.skips = between(800, 2 * LOAD);
              app.quietMs = 200;
            },
            UNKNOWN,
            null,
            "still at work"),
        row(
            "its commit has not passed them",
            app -> {
              app.skips = AT_THE_KILL;
              app.waiting = AT_THE_KILL;
            },
            UNKNOWN,
            null,
            "no proof of loss"),
        row(
            "they wait for a retry",
            app -> {
              app.skips = AT_THE_KILL;
              app.waiting = AT_THE_KILL;
              app.foundIn = List.of("orders-retry");
            },
            UNKNOWN,
            null,
            "some are in orders-retry"),
        row(
            "the other topics could not be read",
            app -> {
              app.skips = AT_THE_KILL;
              app.searched = false;
            },
            UNKNOWN,
            null,
            "could not be read"),
        row(
            "the results could not be read",
            app -> {
              app.afterwards = AppLedger::clearResults;
              app.unreadable = "the command of --app-results exited with 2";
            },
            UNKNOWN,
            null,
            "exited with 2"),
        row(
            "it filters",
            app -> app.skips = it -> it % 10 == 3,
            UNKNOWN,
            null,
            "It may filter them on purpose"),
        row(
            "it filters, and a buffer dies",
            app -> app.skips = AT_THE_KILL.or(it -> it % 10 == 5),
            FAIL,
            30L,
            "It may filter them on purpose"),
        row(
            "it drops a row with no fault in the run",
            app -> {
              app.killed = false;
              app.skips = AT_THE_KILL;
            },
            UNKNOWN,
            null,
            "30 of the 1,000 messages that were sent with no fault near"),
        row(
            "the broker loses its input",
            app -> {
              app.skips = between(100, 110);
              app.erasedFromInput = between(100, 110);
            },
            FAIL,
            10L,
            "the broker's doing, and not the application's"),
        row(
            "a restart empties its store",
            app -> {
              app.listings = new AppSeen.Listings(300, List.of(6600L));
              app.afterwards = keepOnly(between(590, 2 * LOAD));
            },
            FAIL,
            590L,
            "were seen, and later were gone"),
        row(
            "its listing shows only the latest",
            app -> {
              app.listings = new AppSeen.Listings(300, List.of(6200L, 6500L, 6800L));
              app.afterwards = keepOnly(between(930, 2 * LOAD));
            },
            UNKNOWN,
            null,
            "must print all that was ever stored"),
        row(
            "some are dead letters",
            app -> {
              app.deadLetters = "failed";
              app.dead = AT_THE_KILL;
            },
            PASS,
            0L,
            "put 30 in failed"),
        row(
            "most are dead letters",
            app -> {
              app.deadLetters = "failed";
              app.dead = it -> it % 4 > 0;
            },
            UNKNOWN,
            0L,
            "gave up on 750 of 1,000"),
        row(
            "it routes to two outputs",
            app -> {
              app.writes = List.of("approved", "refused");
              app.skips = it -> it % 20 == 0;
              app.skipsSecond = app.skips.negate();
              app.options = "guarantee=exactly-once";
            },
            PASS,
            0L,
            "All 1,000"),
        row(
            "it writes to both outputs",
            app -> {
              app.writes = List.of("invoices", "audit");
              app.options = "guarantee=exactly-once";
            },
            PASS,
            0L,
            "All 1,000"),
        row(
            "it loses from one of both",
            app -> {
              app.writes = List.of("invoices", "audit");
              app.skipsSecond = AT_THE_KILL;
            },
            FAIL,
            30L,
            "no result in one of invoices and audit"),
        row(
            "one of both dies early",
            app -> {
              app.writes = List.of("invoices", "audit");
              app.exits = List.of(new AppSeen.Exit(1000, 1));
              app.skipsSecond = between(100, 2 * LOAD);
            },
            FAIL,
            900L,
            "no result in one of invoices and audit"),
        row(
            "it drops one at the kill, and a lone one as it recovers",
            app -> {
              app.recoveredMs = 9000;
              app.skips = between(599, 600).or(between(850, 851));
            },
            UNKNOWN,
            null,
            "lone messages that met no fault"),
        row(
            "it drops one at the kill, and a probe",
            app -> app.skips = between(599, 600).or(between(1100, 1101)),
            UNKNOWN,
            null,
            "lone messages that met no fault"),
        row(
            "it filters, and loses the sends of one partition",
            app -> app.skips = between(560, 640).and(it -> it % 3 == 0).or(it -> it % 100 == 25),
            FAIL,
            27L,
            "27 of 1,000"),
        row(
            "it has two results for each",
            app -> {
              app.afterwards = it -> it.load().forEach(message -> it.found(message, 0, 0, 9000));
              app.options = "guarantee=exactly-once";
            },
            UNKNOWN,
            0L,
            "Every message had more than one result"),
        row(
            "it has not shown that it is past the last fault",
            app -> {
              app.mayRepeat = true;
              app.options = "guarantee=exactly-once";
            },
            UNKNOWN,
            0L,
            "a repeat may still have been to come"),
        row(
            "it repeats",
            app -> app.afterwards = it -> it.found(595, 0, 0, 7000),
            PASS,
            0L,
            "All 1,000"),
        row(
            "it repeats, and must not",
            app -> {
              app.afterwards = it -> it.found(595, 0, 0, 7000);
              app.options = "guarantee=exactly-once";
            },
            FAIL,
            0L,
            "1 message had more than one result in invoices, which the guarantee exactly-once"
                + " forbids. It was sent at 6.0 s, around the fault kill-app"),
        row(
            "it reorders, and must not",
            app -> {
              app.skips = between(595, 596);
              app.afterwards = it -> it.found(595, 0, 0, 9000);
              app.options = "guarantee=ordered";
            },
            FAIL,
            0L,
            "came out after a later one of the same partition"),
        row(
            "it is late in another partition of the output",
            app -> {
              app.skips = between(595, 596);
              app.afterwards = it -> it.found(595, 0, 1, 9000);
              app.options = "guarantee=ordered";
            },
            PASS,
            0L,
            "All 1,000"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void judges(Consumer<SimulatedApp> behaviour, Verdict verdict, Long lost, String words) {
    SimulatedApp app = new SimulatedApp();
    behaviour.accept(app);
    RunResult result = app.judge(folder);

    assertThat(result.reason()).contains(words);
    assertThat(result.verdict()).isEqualTo(verdict);
    assertThat(result.messages().lost()).isEqualTo(lost);
  }

  @Test
  void noFilterIsCalledALossOrPassed() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      double share = Math.pow(10, -2.2 * random.nextDouble()) * 0.93;
      Set<Integer> filtered =
          IntStream.range(0, 2 * LOAD)
              .filter(any -> random.nextDouble() < share)
              .boxed()
              .collect(Collectors.toSet());
      SimulatedApp app = new SimulatedApp();
      app.skips = filtered::contains;
      assertThat(app.judge(folder).verdict()).as("seed %s", seed).isEqualTo(UNKNOWN);
    }
  }

  @Test
  void timesTheRecoveryAndListsWhatIsMissing() throws IOException {
    SimulatedApp app = new SimulatedApp();
    app.skips = between(599, 600);
    RunResult result = app.judge(folder);

    assertThat(result.app().recoveryMs(result.faults().get(0))).contains(500L);
    List<String> lines = Files.readAllLines(folder.resolve("missing.csv"));
    assertThat(lines).hasSize(2);
    assertThat(lines.get(1)).endsWith("00000599,2,199,5991");
    assertThat(result.reason()).contains("The first is " + lines.get(1).substring(0, 16));
  }

  private static Consumer<AppLedger> keepOnly(IntPredicate kept) {
    return ledger -> {
      ledger.clearResults();
      IntStream.range(0, ledger.size()).filter(kept).forEach(it -> ledger.found(it, 0, 0, 20_000));
    };
  }

  private static Arguments row(
      String name, Consumer<SimulatedApp> behaviour, Verdict verdict, Long lost, String words) {
    return argumentSet(name, behaviour, verdict, lost, words);
  }
}
