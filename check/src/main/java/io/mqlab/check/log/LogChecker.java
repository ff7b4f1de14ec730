package io.mqlab.check.log;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.queue.QueueOps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks one consumer group's history on a log with offsets. A guarantee speaks of messages, so the
 * verdict rests on those that were lost, truncated, duplicated or reordered. The other anomalies
 * tell how that came about, or how nearly it did.
 */
public record LogChecker(Guarantee guarantee) implements Checker {
  @Override
  public CheckResult check(History history) {
    return examine(history).result();
  }

  /** Whether the history holds what only this checker reads: a last read, or a reused offset. */
  public static boolean hasEvidence(History history) {
    if (history.clientFunctions().contains(QueueOps.READ_LOG)) {
      return true;
    }
    Map<List<Object>, Optional<Object>> byPlace = new HashMap<>();
    for (int at = 0; at < history.size(); at++) {
      Object offset = history.extra(at, LogOps.OFFSET);
      if (offset != null && history.isClient(at) && history.type(at) == Op.Type.OK) {
        boolean sent = history.f(at).equals(QueueOps.ENQUEUE);
        Optional<Object> message =
            Optional.ofNullable(history.value(sent ? history.partner(at) : at));
        List<Object> place = List.of(MessageIndex.partitionAt(history, at), offset);
        if (!byPlace.computeIfAbsent(place, any -> message).equals(message)) {
          return true;
        }
      }
    }
    return false;
  }

  /** As {@link #check}, with each kind of anomaly told apart. */
  public LogReport examine(History history) {
    requireLogHistory(history);
    MessageIndex index = new MessageIndex(history);
    AnomalyCounts counts = new AnomalyCounts();
    LossCheck losses = new LossCheck(index, counts);
    OffsetCheck.findReused(index, losses, counts);
    OffsetCheck.findCopied(index, guarantee, counts);
    OrderCheck.find(index, guarantee, counts);
    DuplicateCheck.find(index, guarantee, counts);
    SkipCheck.find(index, losses, counts);

    EvidenceText text = new EvidenceText(index);
    List<LogReport.Observation> observations = new ArrayList<>();
    for (AnomalyCounts.Cases cases : counts.cases()) {
      if (cases.count > 0) {
        String headline = Wording.sentence(cases.anomaly.headline(cases.count));
        String example = text.clauses(cases.examples.get(0));
        observations.add(new LogReport.Observation(cases.anomaly, cases.count, headline, example));
      }
    }
    return new LogReport(
        explain(counts, losses, text).result(details(counts, text)), List.copyOf(observations));
  }

  private ResultBuilder explain(AnomalyCounts counts, LossCheck losses, EvidenceText text) {
    ResultBuilder builder = new ResultBuilder();
    List<String> harmless = new ArrayList<>();
    for (AnomalyCounts.Cases cases : counts.cases()) {
      LogAnomaly anomaly = cases.anomaly;
      if (cases.count == anomaly.parts().stream().mapToLong(counts::count).sum()) {
        // There are none, or the narrower kinds tell of them all.
        continue;
      }
      if (cases.forbidden > 0) {
        builder.fail(
            clause(cases, text), cases.examples.get(0).stream().mapToInt(text::position).toArray());
      } else {
        harmless.add(clause(cases, text));
      }
    }
    List<String> doubts = losses.doubts();
    doubts.forEach(builder::doubt);
    if (builder.passing()) {
      builder.note(losses.passClause());
    }
    // With a doubt, what did no proven harm may still have done some.
    String label = doubts.isEmpty() ? "allowed by " + guarantee + ": " : "also seen: ";
    harmless.forEach(clause -> builder.note(label + clause));
    return builder;
  }

  private Map<String, Object> details(AnomalyCounts counts, EvidenceText text) {
    Map<String, Object> forbidden = new LinkedHashMap<>();
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("guarantee", guarantee.toString());
    details.put("forbidden", forbidden);
    for (AnomalyCounts.Cases cases : counts.cases()) {
      LogAnomaly anomaly = cases.anomaly;
      details.put(anomaly.key() + "Count", cases.count);
      if (cases.count > 0) {
        details.put(
            anomaly.key(),
            cases.examples.stream()
                .map(steps -> steps.stream().map(text::describe).toList())
                .toList());
      }
      if (cases.forbidden > 0) {
        forbidden.put(anomaly.key(), cases.forbidden);
      }
    }
    return details;
  }

  private static String clause(AnomalyCounts.Cases cases, EvidenceText text) {
    return cases.anomaly.headline(cases.count)
        + (cases.count == 1 ? ": " : ". For example, ")
        + text.clauses(cases.examples.get(0));
  }

  private static void requireLogHistory(History history) {
    QueueOps.requireQueueHistory(history, "log");
    if (history.clientFunctions().contains(QueueOps.READ_LOG)) {
      return;
    }
    boolean succeeded = false;
    for (int at = 0; at < history.size(); at++) {
      if (history.extra(at, LogOps.OFFSET) != null || history.extra(at, LogOps.PARTITION) != null) {
        return;
      }
      succeeded |= history.isClient(at) && history.type(at) == Op.Type.OK;
    }
    if (succeeded) {
      throw new WrongCheckerException(
          "log is for operations that have an offset, but this history has none. Try total-queue");
    }
  }
}
