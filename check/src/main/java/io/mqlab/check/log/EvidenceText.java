package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Wording;
import io.mqlab.check.format.Values;
import io.mqlab.check.queue.QueueOps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts evidence into words, and into data for a result. */
final class EvidenceText {
  private final MessageIndex index;
  private final History history;
  private final Occurrences occurrences;
  private final boolean severalTopics;

  EvidenceText(MessageIndex index) {
    this.index = index;
    this.history = index.history;
    this.occurrences = index.occurrences;
    severalTopics =
        occurrences.partitions().stream()
                .map(Occurrences.Partition::topic)
                .filter(Objects::nonNull)
                .distinct()
                .count()
            > 1;
  }

  int position(EvidenceStep step) {
    if (step instanceof EvidenceStep.Seen seen) {
      return occurrences.position(seen.occurrence());
    }
    return step instanceof EvidenceStep.Reassigned it ? it.position() : index.lastRead.position();
  }

  /** The steps as clauses. A partition is named when it changes. */
  String clauses(List<EvidenceStep> steps) {
    List<String> clauses = new ArrayList<>();
    int named = History.NONE;
    for (EvidenceStep step : steps) {
      int at = position(step);
      if (step instanceof EvidenceStep.Seen seen) {
        int occurrence = seen.occurrence();
        clauses.add(clauses(occurrence, occurrences.partition(occurrence) != named));
        named = occurrences.placed(occurrence) ? occurrences.partition(occurrence) : named;
      } else if (step instanceof EvidenceStep.Absent absent) {
        clauses.add("the last read did not find " + name(absent.message()));
      } else {
        clauses.add(
            "process %s was reassigned %s"
                .formatted(Values.brief(history.value(at)), Wording.when(history, at)));
      }
    }
    return String.join("; ", clauses);
  }

  Map<String, Object> describe(EvidenceStep step) {
    int at = position(step);
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("line", (long) history.line(at));
    if (step instanceof EvidenceStep.Seen seen) {
      describe(seen.occurrence(), data);
    } else if (step instanceof EvidenceStep.Absent absent) {
      data.put("event", "absent");
      data.put("value", Values.forJson(index.value(absent.message())));
    } else {
      data.put("event", "reassigned");
      data.put("process", Values.forJson(history.value(at)));
    }
    return data;
  }

  private void describe(int occurrence, Map<String, Object> data) {
    String f = history.f(occurrences.position(occurrence));
    data.put(
        "event",
        switch (f) {
          case QueueOps.ENQUEUE -> "acknowledged";
          case QueueOps.READ_LOG -> "kept";
          default -> "delivered";
        });
    if (!f.equals(QueueOps.READ_LOG)) {
      data.put("process", Values.forJson(index.process(occurrence)));
    }
    data.put("value", Values.forJson(index.value(occurrences.message(occurrence))));
    if (occurrences.placed(occurrence)) {
      Occurrences.Partition where = occurrences.where(occurrence);
      if (where.topic() != null) {
        data.put(LogOps.TOPIC, Values.forJson(where.topic()));
      }
      if (where.index() != null) {
        data.put(LogOps.PARTITION, Values.forJson(where.index()));
      }
      data.put(LogOps.OFFSET, occurrences.offset(occurrence));
    }
  }

  private String clauses(int occurrence, boolean namePartition) {
    int at = occurrences.position(occurrence);
    String message = name(occurrences.message(occurrence));
    String when = " " + Wording.when(history, at);
    return switch (history.f(at)) {
      case QueueOps.ENQUEUE ->
          message + " was acknowledged" + place(" with", occurrence, namePartition) + when;
      case QueueOps.READ_LOG ->
          "the last read found " + message + place(" at", occurrence, namePartition);
      default ->
          "%s received %s".formatted(Wording.who(history, at), message)
              + place(" from", occurrence, namePartition)
              + when;
    };
  }

  private String place(String preposition, int occurrence, boolean namePartition) {
    if (!occurrences.placed(occurrence)) {
      return "";
    }
    Occurrences.Partition where = occurrences.where(occurrence);
    return "%s offset %s".formatted(preposition, occurrences.offset(occurrence))
        + (namePartition && where.index() != null
            ? " of partition " + Values.brief(where.index())
            : "")
        + (namePartition && severalTopics ? " of topic " + Values.brief(where.topic()) : "");
  }

  private String name(int message) {
    return "message " + Values.brief(index.value(message));
  }
}
