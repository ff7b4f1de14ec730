package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.page.Chart.Band;
import io.mqlab.report.page.Chart.Lane;
import io.mqlab.report.page.Chart.Lanes;
import io.mqlab.report.page.Chart.LegendKey;
import io.mqlab.report.page.Chart.Span;
import io.mqlab.report.page.Chart.Style;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.NodeTimeline.State;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The parts of a run's timeline that are drawn from its result: events and nodes' states. */
record RunLanes(
    List<FaultRecord> records,
    List<NodeTimeline> timelines,
    List<LossSpan> lossSpans,
    List<Span> phases,
    long runMs,
    String title,
    String roles) {
  private static final long LONGEST_PAUSE_IN_A_LOSS_MS = 500;
  private static final List<State> MILDEST_FIRST =
      List.of(
          State.FOLLOWER,
          State.LEADER,
          State.UP,
          State.OUT_OF_SYNC,
          State.PAUSED,
          State.STOPPED,
          State.KILLED,
          State.STALE_LEADER,
          State.CRASHED);

  RunLanes(RunResult result) {
    this(
        result.faults(),
        result.nodes(),
        result.losses(),
        spans(result.phases()),
        result.phases().endMs(),
        result.app() == null ? "Nodes" : "Nodes and application",
        result.operations() == null ? "roles for the first partition" : "roles");
  }

  Lanes events() {
    List<Lane> lanes =
        Stream.of(
                List.of(new Lane("phase", phases())),
                faultLanes(),
                List.of(
                    new Lane("failover", failovers()),
                    new Lane("lost", losses(LossSpan.Kind.LOST)),
                    new Lane("truncated", losses(LossSpan.Kind.TRUNCATED))))
            .flatMap(List::stream)
            .filter(lane -> !lane.spans().isEmpty())
            .toList();
    return new Lanes("", "", List.of(), lanes);
  }

  /** The events again, as they are shaded behind the lines. */
  static List<Band> bands(Lanes events) {
    return events.lanes().stream()
        .flatMap(lane -> lane.spans().stream())
        .filter(span -> span.style() != Style.NEUTRAL)
        .map(span -> new Band(span.startMs(), span.endMs(), span.style()))
        .toList();
  }

  private static List<Span> spans(Phases phases) {
    return Stream.of(
            new Span(0, phases.warmupEndMs(), Style.ASIDE, "warm-up", ""),
            new Span(phases.warmupEndMs(), phases.loadEndMs(), Style.NEUTRAL, "load", ""),
            new Span(phases.loadEndMs(), phases.endMs(), Style.ASIDE, "drain", ""))
        .filter(span -> span.endMs() > span.startMs())
        .toList();
  }

  /** Faults that overlap go on lanes of their own, where their labels can be read. */
  private List<Lane> faultLanes() {
    List<List<Span>> rows = new ArrayList<>();
    for (Span fault : faults()) {
      rows.stream()
          .filter(row -> row.get(row.size() - 1).endMs() <= fault.startMs())
          .findFirst()
          .ifPresentOrElse(row -> row.add(fault), () -> rows.add(new ArrayList<>(List.of(fault))));
    }
    return rows.stream().map(row -> new Lane("fault", row)).toList();
  }

  private List<Span> faults() {
    List<Span> spans = new ArrayList<>();
    int number = 1;
    for (List<FaultRecord> group :
        MarkGroups.of(records, runMs(), FaultRecord::startMs, FaultRecord::endMs)) {
      FaultRecord first = group.get(0);
      boolean alone = group.size() == 1;
      spans.add(
          new Span(
              first.startMs(),
              group.stream().mapToLong(FaultRecord::endMs).max().orElseThrow(),
              Style.FAULT,
              alone ? number + ". " + first.name() : Words.count(group.size(), "fault"),
              alone ? first.description() : ""));
      number += group.size();
    }
    return spans;
  }

  private List<Span> failovers() {
    List<Failover> failovers =
        records.stream().map(FaultRecord::failover).filter(Objects::nonNull).toList();
    List<Span> spans = new ArrayList<>();
    for (List<Failover> group : MarkGroups.of(failovers, runMs(), Failover::atMs, Failover::atMs)) {
      Failover first = group.get(0);
      String label =
          group.size() == 1
              ? first.from() + " to " + first.to()
              : Words.count(group.size(), "failover");
      spans.add(new Span(first.atMs(), first.atMs(), Style.MOMENT, label, ""));
    }
    return spans;
  }

  /** One span for each episode of loss, since a label on one of its pieces would understate it. */
  private List<Span> losses(LossSpan.Kind kind) {
    long longestPauseMs = Math.max(LONGEST_PAUSE_IN_A_LOSS_MS, MarkGroups.pixelMs(runMs()));
    List<List<LossSpan>> episodes = new ArrayList<>();
    long endMs = 0;
    for (LossSpan loss :
        lossSpans.stream()
            .filter(any -> any.kind() == kind)
            .sorted(Comparator.comparingLong(LossSpan::startMs))
            .toList()) {
      if (episodes.isEmpty() || loss.startMs() - endMs > longestPauseMs) {
        episodes.add(new ArrayList<>());
      }
      episodes.get(episodes.size() - 1).add(loss);
      endMs = Math.max(endMs, loss.endMs());
    }
    return episodes.stream().map(RunLanes::span).toList();
  }

  private static Span span(List<LossSpan> episode) {
    LossSpan first = episode.get(0);
    List<String> nodes =
        episode.stream()
            .map(loss -> Objects.requireNonNullElse(loss.node(), "an unknown node"))
            .distinct()
            .toList();
    return new Span(
        first.startMs(),
        episode.stream().mapToLong(LossSpan::endMs).max().orElseThrow(),
        Style.LOSS,
        Words.count(episode.stream().mapToLong(LossSpan::count).sum()) + " " + first.kind(),
        episode.stream().allMatch(loss -> loss.node() == null)
            ? ""
            : "acknowledged by " + Words.list(nodes));
  }

  Lanes nodes() {
    List<NodeTimeline.Span> all =
        timelines.stream().flatMap(node -> node.spans().stream()).toList();
    List<LegendKey> keys = new ArrayList<>();
    all.stream()
        .map(NodeTimeline.Span::state)
        .distinct()
        .sorted()
        .forEach(state -> keys.add(new LegendKey(label(state), style(state))));
    if (all.stream().anyMatch(NodeTimeline.Span::partitioned)) {
      keys.add(new LegendKey("partitioned", Style.UNDERLINE));
    }
    boolean crowded = timelines.stream().anyMatch(node -> MarkGroups.areMany(node.spans()));
    return new Lanes(
        title,
        roles + (crowded ? "; the worst, where states crowd" : ""),
        keys,
        timelines.stream().map(this::lane).toList());
  }

  private Lane lane(NodeTimeline node) {
    List<Span> states = new ArrayList<>();
    List<Span> cuts = new ArrayList<>();
    for (List<NodeTimeline.Span> group :
        MarkGroups.of(
            node.spans(), runMs(), NodeTimeline.Span::startMs, NodeTimeline.Span::endMs)) {
      long startMs = group.get(0).startMs();
      long endMs = group.get(group.size() - 1).endMs();
      State worst =
          Collections.max(
              group.stream().map(NodeTimeline.Span::state).toList(),
              Comparator.comparingInt(MILDEST_FIRST::indexOf));
      extend(states, new Span(startMs, endMs, style(worst), label(worst), ""));
      if (group.stream().anyMatch(NodeTimeline.Span::partitioned)) {
        extend(cuts, new Span(startMs, endMs, Style.UNDERLINE, "partitioned", ""));
      }
    }
    states.addAll(cuts);
    return new Lane(node.name(), states);
  }

  /** Adds the span, or lengthens the last one if this continues it. */
  private static void extend(List<Span> spans, Span next) {
    int last = spans.size() - 1;
    if (last >= 0
        && spans.get(last).style() == next.style()
        && spans.get(last).endMs() == next.startMs()) {
      spans.set(
          last, new Span(spans.get(last).startMs(), next.endMs(), next.style(), next.label(), ""));
    } else {
      spans.add(next);
    }
  }

  private static String label(State state) {
    return state.toString().replace('-', ' ');
  }

  private static Style style(State state) {
    return switch (state) {
      case LEADER -> Style.STRONG;
      case STALE_LEADER -> Style.ALARMING;
      case FOLLOWER -> Style.CALM;
      case OUT_OF_SYNC -> Style.UNEASY;
      case UP -> Style.NEUTRAL;
      case PAUSED -> Style.STILL;
      case STOPPED, KILLED -> Style.DEAD;
      case CRASHED -> Style.LOSS;
    };
  }
}
