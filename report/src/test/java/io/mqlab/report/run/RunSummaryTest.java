package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.report.TerminalText;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.StressResult.Purpose;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunSummaryTest {
  @Test
  void summarisesAFailedRun() {
    TestRun run = TestRun.failing();

    assertThat(render(run, false))
        .isEqualTo(
            "FAIL: "
                + run.reason
                + "\n\n"
                + """
                Messages    11,200 acknowledged, 20 failed, 100 indeterminate, 9,060 received, \
                2,140 lost, 12 truncated, 3 duplicated
                Throughput  396/s acknowledged (396.0 KiB/s), 397/s received (397.0 KiB/s), \
                400/s asked for
                Latency                      p50       p99     p99.9    p99.99       max
                            publish      3.10 ms    3.72 s    4.01 s    4.09 s    4.10 s
                            end-to-end   5.20 ms    3.81 s    4.10 s    4.16 s    4.17 s
                Faults      partition-leader at 4.0 s for 6.0 s: n2 was cut off from n1 and n3; \
                failover n2 to n1 after 3.9 s; write outage 300 ms; recovery 1.8 s
                            kill-node at 14.0 s for 4.0 s: n3 was killed; write outage 40 ms; \
                recovery 1.8 s
                            hammer-time at 23.0 s for 3.0 s: n2 was paused; write outage 2.9 s; \
                recovery 1.8 s
                Warning     3 messages were delivered twice.
                            Remedy: Set producer.enable.idempotence=true.
                Note        Nodes shared 2 cores.
                Time-outs   shortened, so failover times are not production's \
                (--timeouts stock gives those)
                Report      report.html
                """);
  }

  @Test
  void givesAFaultsTimeInForceAndTimesItsFailoverFromTheStrike() {
    TestRun run = TestRun.passing();
    Failover failover = new Failover("n3", "n1", 26_600, 26_300L);
    run.faults.add(
        new FaultRecord(
            "rolling-restart",
            List.of(),
            "done",
            1000,
            29_000,
            null,
            failover,
            null,
            null,
            26_000L,
            null));

    assertThat(render(run, false)).contains("for 26.0 s: done; failover n3 to n1 after 300 ms");
  }

  @Test
  void showsNoSustainableRateThatTheSearchItselfContradicts() throws IOException {
    TestRun run = TestRun.passing();
    List<StressResult.Step> steps =
        List.of(
            new StressResult.Step(Purpose.CONFIRM, 0, 30_000, 2560, 2560, null, run.latency, null),
            new StressResult.Step(
                Purpose.CONFIRM, 30_000, 60_000, 2660, 2500, null, run.latency, "the backlog grew"),
            new StressResult.Step(
                Purpose.OVERLOAD, 60_000, 75_000, 5320, 5320, null, run.latency, null));
    ObjectNode json = Json.parse(Json.line(run.result()), ObjectNode.class);
    json.set(
        "stress",
        Json.parse(
            Json.line(new StressResult(2560.0, 2660.0, null, steps, null)), ObjectNode.class));
    RunResult result = Json.parse(json.toString(), RunResult.class);

    assertThat(new RunView(result, new RunFolder(Path.of(""))).summary(TerminalText.PLAIN))
        .contains(
            "Sustainable not established: 2,660/s did not hold (the backlog grew), yet 5,320/s held"
                + " for 15.0 s")
        .doesNotContain("2,560/s");
    assertThat(Headline.all(result).toString())
        .contains("not established")
        .doesNotContain("2,560/s");
  }

  @Test
  void leavesOutWhatWasNotMeasured() {
    assertThat(render(TestRun.producerOnly(), false))
        .contains("11,200 acknowledged, loss not measured\n", "mostly queueing")
        .doesNotContain("received", "end-to-end", "Faults");
    assertThat(render(TestRun.consumerOnly(), false))
        .contains("Latency     not measured\n")
        .doesNotContain("acknowledged", "queueing");
  }

  @Test
  void quotesNoPercentileBeyondWhatTheCountSupports() {
    TestRun run = TestRun.passing();
    run.latency = run.warmupLatency;

    assertThat(render(run, false)).contains("9.40 ms    170 ms   too few   too few    212 ms");
  }

  @Test
  void saysWhyAFaultProvesNothing() {
    assertThat(render(TestRun.unknown(), false))
        .startsWith("UNKNOWN: ")
        .contains("left to the user; proves nothing: no failover was seen\n");
  }

  @Test
  void listsOnlyTheNotableFaultsOfALongRun() {
    TestRun run = TestRun.lasting(12);
    run.losses = List.of(new LossSpan(LossSpan.Kind.LOST, 29_979_000, 29_981_000, 1, null));

    String summary = render(run, false);

    assertThat(summary).contains("kill-leader at 29,980.0 s", "These are 20 of 144");
    assertThat(summary.lines().filter(line -> line.contains("kill-leader"))).hasSize(20);
  }

  @Test
  void colourAddsNothingButColour() {
    TestRun run = TestRun.failing();
    String coloured = render(run, true);

    assertThat(coloured).startsWith("\033[1;31mFAIL\033[0m: ");
    assertThat(coloured.replaceAll("\033\\[[\\d;]+m", "")).isEqualTo(render(run, false));
  }

  @Test
  void usersTextCannotDriveTheTerminalOrForgeALine() {
    String summary = render(TestRun.saying("a\033[2J\u009b\u202e\b\r\nPASS: b"), false);

    assertThat(summary).matches("[ -~\n]+").startsWith("FAIL: reason a[2J PASS: b\n");
    assertThat(summary.lines()).noneMatch(line -> line.startsWith("PASS"));
  }

  private static String render(TestRun run, boolean colour) {
    return new RunView(run.result(), new RunFolder(Path.of("")))
        .summary(new TerminalText(colour, 200));
  }
}
