package io.mqlab.report.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.report.page.Chart;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.NodeTimeline.Span;
import io.mqlab.result.run.NodeTimeline.State;
import io.mqlab.result.run.Phases;
import io.mqlab.store.run.LatencyTag;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunPageTest {
  @TempDir Path temp;

  @Test
  void putsTheVerdictFirstAndTheSettingsLast() {
    TestRun run = TestRun.failing();

    assertThat(TestRun.page(run.writeTo(temp.resolve("run"))))
        .containsSubsequence(
            ">FAIL<",
            "2,140 acknowledged messages were lost.",
            "kafka-clients 4.4.0",
            "Time-outs were shortened",
            "<h2>Findings",
            "<h2>Latency",
            "3.72 s",
            "<h2>Message account",
            "<h2>Faults",
            "n2 to n1 after 3.9 s",
            "<h2>Send errors",
            "<h2>Checks",
            "<h2>Settings",
            "<dt>acks</dt><dd>1</dd>",
            "<h2>Environment",
            "mqlab run run/scenario.yaml")
        .doesNotContain(temp.toString());
  }

  @Test
  void saysWhatWasNotMeasuredAndNeverZero() {
    assertThat(render(TestRun.producerOnly()))
        .contains("<dt>Lost</dt><dd class=\"figure quiet\">not measured")
        .contains("<dt>End-to-end p99</dt><dd class=\"figure quiet\">not measured")
        .containsPattern(">received</td><td [^>]*>not measured<")
        .doesNotContain("\"label\":\"received\"", "<h2>Faults", "\"title\":\"Nodes\"")
        .contains("latency is mostly queueing", "Time-outs were stock");
  }

  @Test
  void doesNotLeadWithNoneLostWhileMessagesAreUnaccountedFor() {
    TestRun run = TestRun.passing();
    run.messages = new MessageCounts(9L, 9L, 0L, 0L, 4L, 0L, null, 5L, 0L, 0L, 0L, 0L, 0L);
    assertThat(Headline.all(run.result()).get(0))
        .isEqualTo(new Headline("Unread", "5", Tone.DOUBTFUL, List.of("of 9 acknowledged")));

    run.messages = new MessageCounts(9L, 9L, 0L, 0L, 9L, 0L, 2L, 0L, 0L, 1L, 0L, 0L, 0L);
    assertThat(Headline.all(run.result()).get(0))
        .isEqualTo(
            new Headline("Truncated", "2", Tone.BAD, List.of("of 9 acknowledged", "1 duplicated")));
  }

  @Test
  void drawsNoPercentileBeyondWhatTheCountSupports() {
    Histogram micros = new Histogram(3);
    micros.recordValueWithCount(1_000, 999);
    micros.recordValue(2_000);

    Chart.Curve curve = PercentileCurve.of(Map.of(LatencyTag.PUBLISH, micros), true).orElseThrow();

    assertThat(drawn(curve, 0)).startsWith("p0").endsWith("p99.9");
    assertThat(drawn(curve, 1)).containsExactly("max");
    assertThat(curve.lines().series().get(1).values()).endsWith(2.0);
    assertThat(PercentileCurve.of(Map.of(LatencyTag.WARMUP_PUBLISH, micros), true)).isEmpty();
  }

  @Test
  void quotesAFolderNameThatAShellWouldRead() {
    RunPage view = new RunPage(TestRun.passing().result(), "it's $(x)", "", null);

    assertThat(view.command()).isEqualTo("mqlab run './it'\\''s $(x)/scenario.yaml'");
  }

  @Test
  void reportsARunThatEndedBeforeItsFirstSample() {
    TestRun run = TestRun.unknown();
    run.phases = new Phases(0, 0, 0);

    assertThat(render(run))
        .contains(">UNKNOWN<", "nothing to lose")
        .doesNotContain("<h2>Over time");
  }

  @Test
  void staysSmallThroughADayOfFaultsAndKeepsTheirWorst() {
    TestRun run = TestRun.passing();
    RunFolder folder = run.writeTo(temp.resolve("run"));
    run.phases = new Phases(0, 86_400_000, 86_400_000);
    run.faults.clear();
    List<Span> spans = new ArrayList<>();
    for (long at = 0; at < 86_400_000; at += 10_000) {
      long outage = at == 50_000_000 ? 9_900 : 100;
      run.faults.add(
          new FaultRecord(
              "kill-node",
              List.of(),
              "killed",
              at,
              at + 5_000,
              null,
              null,
              outage,
              1L,
              null,
              null));
      run.losses.add(new LossSpan(LossSpan.Kind.LOST, at, at + 1, 1, "n1"));
      spans.add(new Span(at == 70_000 ? State.CRASHED : State.UP, false, at, at + 5_000));
      spans.add(new Span(State.FOLLOWER, false, at + 5_000, at + 10_000));
    }
    run.nodes = List.of(new NodeTimeline("n1", spans));
    folder.writeResult(run.result());

    String page = TestRun.page(folder);

    assertThat(page.length()).isLessThan(600_000);
    assertThat(page).contains("5001. kill-node", "These are 200 of 8,640", "\"LOSS\",\"crashed\"");
    assertThat(page).contains("\"8,640 lost\"");
  }

  @Test
  void labelsAnEpisodeOfLossWithItsWholeCount() {
    TestRun run = TestRun.onUsersCluster();
    run.losses =
        List.of(
            new LossSpan(LossSpan.Kind.LOST, 3_100, 3_245, 25, "n1"),
            new LossSpan(LossSpan.Kind.LOST, 3_250, 3_495, 50, "n2"),
            new LossSpan(LossSpan.Kind.LOST, 9_000, 9_000, 1, "n2"));

    assertThat(new RunLanes(run.result()).events().lanes().get(1).spans())
        .containsExactly(
            new Chart.Span(3_100, 3_495, Chart.Style.LOSS, "75 lost", "acknowledged by n1 and n2"),
            new Chart.Span(9_000, 9_000, Chart.Style.LOSS, "1 lost", "acknowledged by n2"));
  }

  @Test
  void saysThatLatencyLeavesOutWhatNeverArrived() {
    assertThat(Headline.all(TestRun.failing().result()).get(3).details())
        .containsExactly("p50 5.20 ms", "max 4.17 s", "leaves out 2,140 lost");
  }

  private String render(TestRun run) {
    return TestRun.page(run.writeTo(temp.resolve("run")));
  }

  private static List<String> drawn(Chart.Curve curve, int series) {
    return IntStream.range(0, curve.points().size())
        .filter(i -> curve.lines().series().get(series).values().get(i) != null)
        .mapToObj(i -> curve.points().get(i).label())
        .toList();
  }
}
