package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells, from a run's evidence, which messages went missing, when, under which fault, and why. */
record LossExplanation(RecordedRun run, MessageAccount account, LossSpan.Kind kind, long count) {
  private static final long NEAR_MS = 15_000;
  // Injecting and recording take a moment, which is not worth a "just before" or "just after".
  private static final long SLACK_MS = 150;
  private static final int MOST_EPISODES = 3;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  Finding finding() {
    Long inLog = kind == LossSpan.Kind.LOST ? account.lostStillInLog() : Long.valueOf(0);
    boolean skipped = Objects.equals(inLog, count);
    Optional<Advice.Cause> cause =
        run.cluster().causeOf(skipped ? Advice.Anomaly.SKIPPED : Advice.Anomaly.ERASED);
    List<String> sentences = new ArrayList<>(List.of(headline(inLog)));
    sentences.addAll(episodes());
    sentences.add(
        cause.map(Advice.Cause::mechanism).orElse("No setting in force is known to allow this."));
    return new Finding(
        kind + "-messages",
        Finding.Severity.CRITICAL,
        Words.count(count, "message"),
        String.join(" ", sentences),
        cause
            .map(Advice.Cause::remedy)
            .orElse(
                "Keep the run folder: it is the evidence for a report to the broker's makers."));
  }

  private String headline(@Nullable Long inLog) {
    String some =
        Words.count(count)
            + " of "
            + Words.count(account.count(MessageCounts::acknowledged), run.cluster().sentMessage())
            + (count == 1 ? " was" : " were");
    if (kind == LossSpan.Kind.TRUNCATED) {
      return some + " delivered and later erased from the log.";
    }
    if (run.cluster().unconfirmed() && run.plan().consumers() == 0) {
      return DeliveryClaims.logGain(account);
    }
    if (inLog == null) {
      return some + " lost: never delivered, even after a complete drain.";
    }
    if (inLog == 0) {
      return some + " lost: never delivered, and no longer in the log.";
    }
    return ("%s lost: never delivered, though the log still holds %sthem, so consumers skipped"
            + " those.")
        .formatted(some, inLog == count ? "" : Words.count(inLog) + " of ");
  }

  /** One sentence for each fault that losses gather round, the largest first. */
  private List<String> episodes() {
    Map<Optional<FaultRecord>, List<LossSpan>> byFault =
        account.losses().stream()
            .filter(span -> span.kind() == kind)
            .collect(
                Collectors.groupingBy(this::nearestFault, LinkedHashMap::new, Collectors.toList()));
    return byFault.entrySet().stream()
        .sorted(Comparator.comparingLong(episode -> -total(episode.getValue())))
        .limit(MOST_EPISODES)
        .map(episode -> episode(episode.getKey(), episode.getValue()))
        .toList();
  }

  private String episode(Optional<FaultRecord> fault, List<LossSpan> losses) {
    long from = losses.stream().mapToLong(LossSpan::startMs).min().orElseThrow();
    long to = losses.stream().mapToLong(LossSpan::endMs).max().orElseThrow();
    String when =
        Words.seconds(from).equals(Words.seconds(to))
            ? Words.seconds(from) + " into the run (at"
            : "between %s and %s into the run (from"
                .formatted(Words.seconds(from), Words.seconds(to));
    String time = TIME.format(Instant.parse(run.first().clients().startedAt()).plusMillis(from));
    String during =
        fault
            .map(it -> relation(it, from, to) + ": " + describe(it))
            .orElse("while no fault was in force");
    return "%s %s %s), %s.".formatted(who(losses), when, time, during);
  }

  private String who(List<LossSpan> losses) {
    List<LossSpan> attributed = losses.stream().filter(span -> span.node() != null).toList();
    Set<String> nodes =
        attributed.stream().map(LossSpan::node).collect(Collectors.toCollection(TreeSet::new));
    if (nodes.isEmpty()) {
      String which = total(losses) == count ? "They" : Words.count(total(losses)) + " of them";
      return which + (run.cluster().unconfirmed() ? " were sent" : " were acknowledged");
    }
    long known = total(attributed);
    String which =
        known == count
            ? "them"
            : (known < total(losses) ? "at least " : "") + Words.count(known) + " of them";
    return (nodes.size() == 1 ? "Node " : "Nodes ")
        + Words.list(nodes)
        + (run.cluster().unconfirmed() ? " should have had " : " acknowledged ")
        + which;
  }

  private static String relation(FaultRecord fault, long from, long to) {
    if (to < fault.startMs()) {
      return "before the fault " + fault.name();
    }
    if (from > fault.endMs()) {
      return "just after the fault " + fault.name();
    }
    return "%swhile the fault %s was in force"
            .formatted(from < fault.startMs() - SLACK_MS ? "before and " : "", fault.name())
        + (to > fault.endMs() + SLACK_MS ? " and just after" : "");
  }

  private static String describe(FaultRecord fault) {
    Failover failover = fault.failover();
    String span = " from " + Words.seconds(fault.startMs()) + " to " + Words.seconds(fault.endMs());
    return failover == null
        ? fault.description() + span
        : "%s%s, and %s took over as leader at %s"
            .formatted(fault.description(), span, failover.to(), Words.seconds(failover.atMs()));
  }

  /**
   * A fault that struck the acknowledging node is a likelier cause than one that is just nearer.
   */
  private Optional<FaultRecord> nearestFault(LossSpan span) {
    return run.faults().stream()
        .filter(fault -> span.startMs() - fault.endMs() <= NEAR_MS)
        .min(
            Comparator.<FaultRecord, Boolean>comparing(
                    fault -> span.node() != null && !fault.nodes().contains(span.node()))
                .thenComparingLong(fault -> gapMs(fault, span)));
  }

  private static long gapMs(FaultRecord fault, LossSpan span) {
    return Math.max(0, Math.max(fault.startMs() - span.endMs(), span.startMs() - fault.endMs()));
  }

  private static long total(List<LossSpan> spans) {
    return spans.stream().mapToLong(LossSpan::count).sum();
  }
}
