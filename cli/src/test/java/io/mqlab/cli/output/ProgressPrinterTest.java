package io.mqlab.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.result.run.LatencyBuckets;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressPrinterTest {
  private final Clock clock =
      new Clock() {
        @Override
        public long nanos() {
          return nowMs * 1_000_000;
        }

        @Override
        public void pause(long nanos) {}
      };
  private final StringWriter screen = new StringWriter();
  private ProgressPrinter printer = new ProgressPrinter(new PrintWriter(screen), false, clock);
  private long nowMs;

  @Test
  void aNoteIsItsTextOnOneLine() {
    StringWriter text = new StringWriter();

    new ProgressPrinter(new PrintWriter(text), false, clock).note("n1\007 was\nkilled");

    assertThat(text.toString().lines()).containsExactly("n1 was killed");
  }

  @Test
  void aLineCoversAStallThatEndedBeforeItsLastInterval() throws IOException {
    stallWithinFiveSeconds();

    assertThat(lines())
        .containsExactly("5.0 s load acked 50.0/s recv 50.0/s p99 4.00 s unacked 2 stalled 4.0 s");
  }

  @Test
  void aTerminalKeepsTheStallAndNothingElse() throws IOException {
    printer = new ProgressPrinter(new PrintWriter(screen), true, clock);

    stallWithinFiveSeconds();
    calm("load", 12);

    assertThat(lines()).singleElement().asString().contains("p99 4.00 s", "stalled 4.0 s");
  }

  @Test
  void aStallThatGoesOnShowsThoughItHasNoLatencyYet() throws IOException {
    calm("load", 2);
    silence(8);

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("acked 10.0/s")
        .endsWith("silent 4.0 s");
  }

  @Test
  void aPauseInTheLoadIsNoSilence() throws IOException {
    calm("load", 2);
    for (int interval = 0; interval < 8; interval++) {
      tick("pause", 0, 0, 0, 0);
    }
    silence(4);

    assertThat(lines())
        .filteredOn(line -> line.contains("silent"))
        .singleElement()
        .asString()
        .startsWith("7.0 s load")
        .endsWith("silent 2.0 s");
  }

  @Test
  void noIntervalIsDroppedOrMixedWithAnotherPhaseOrRun() throws IOException {
    calm("warm-up", 2);
    calm("load", 9);
    printer.note("Run 2 of 2");
    nowMs = 0;
    calm("load", 3);

    assertThat(lines())
        .extracting(line -> line.replaceFirst(" acked 50.0/s.*", ""))
        .containsExactly("1.0 s warm-up", "5.0 s load", "5.5 s load", "Run 2 of 2", "1.5 s load");
  }

  @Test
  void aSilentPhaseIsToldWithTheTimeLeft() {
    printer.timeLeft(Duration.ofMinutes(2));
    printer.phase("Warming up");
    for (nowMs = 0; nowMs <= 17_000; nowMs += 1000) {
      printer.breakSilence();
    }

    assertThat(lines())
        .containsExactly(
            "Warming up (0:08 so far, about 1:52 left)",
            "Warming up (0:16 so far, about 1:44 left)");
  }

  @Test
  void theLoadShowsItsTimeLeftUntilItIsOverrun() throws IOException {
    printer.phase("Load", Duration.ofSeconds(8));
    calm("load", 20);

    assertThat(lines()).hasSize(2).first().asString().endsWith("0:03 left");
    assertThat(lines().get(1)).doesNotContain("left");
  }

  private void stallWithinFiveSeconds() throws IOException {
    silence(8);
    tick("load", 225, 2, 4000, 4000);
    calm("load", 1);
  }

  private void calm(String phase, int intervals) throws IOException {
    for (int left = intervals; left > 0; left--) {
      tick(phase, 25, 0, 3, 20);
    }
  }

  private void silence(int intervals) throws IOException {
    for (int left = intervals; left > 0; left--) {
      tick("load", 0, 0, 0, 0);
    }
  }

  private void tick(String phase, int count, int errors, int p99Ms, int gapMs) throws IOException {
    String sample =
        """
        {"startMs": %s, "endMs": %s, "acknowledged": %s, "received": %s, "unacknowledged": %s,
         "latency": {%s}, "writeGapMs": %s, "gauges": {}}\
        """
            .formatted(
                nowMs,
                nowMs + 500,
                count,
                count,
                errors,
                count == 0 ? "" : "\"endToEnd\": {\"p99Ms\": " + p99Ms + "}",
                gapMs);
    nowMs += 500;
    printer.on(
        new Progress.Tick(
            phase,
            Json.parse(sample, Sample.class),
            Progress.Success.ACKNOWLEDGED,
            LatencyBuckets.NONE,
            LatencyBuckets.NONE));
  }

  /** What is left on the screen in the end, without its padding. */
  private List<String> lines() {
    printer.close();
    return screen
        .toString()
        .replaceAll("[^\\n]*\r\u001b\\[K", "")
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .filter(line -> !line.isEmpty())
        .toList();
  }
}
