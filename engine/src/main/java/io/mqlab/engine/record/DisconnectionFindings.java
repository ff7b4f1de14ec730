package io.mqlab.engine.record;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Disconnections.Event;
import io.mqlab.api.broker.Finding;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Warns of the disconnections that no fault explains. */
public final class DisconnectionFindings {
  // A client may learn of a fault's effect only after the cluster is whole again.
  private static final long AFTERMATH_MS = 5000;

  private DisconnectionFindings() {}

  public static List<Finding> of(
      Disconnections disconnections, Instant start, List<FaultRecord> faults) {
    List<Event> events = disconnections.events();
    boolean more = events.size() == Disconnections.MOST_KEPT;
    Map<String, List<Event>> alike =
        events.stream()
            .filter(it -> faults.stream().noneMatch(fault -> explains(fault, millis(start, it))))
            .collect(Collectors.groupingBy(Event::what, LinkedHashMap::new, Collectors.toList()));
    return alike.values().stream()
        .map(each -> warning(each, more, start, !faults.isEmpty()))
        .toList();
  }

  private static boolean explains(FaultRecord fault, long millis) {
    long whole = fault.endMs() + Objects.requireNonNullElse(fault.recoveryMs(), 0L);
    return millis >= fault.startMs() && millis <= whole + AFTERMATH_MS;
  }

  private static Finding warning(
      List<Event> alike, boolean more, Instant start, boolean amongFaults) {
    Event first = alike.get(0);
    String times = (more ? " at least " : " ") + Words.count(alike.size(), "time") + ", first";
    String when =
        Words.seconds(Math.max(0, millis(start, first)))
            + (amongFaults ? ", with no fault in force" : "");
    String evidence =
        "%s%s at %s: %s."
            .formatted(first.what(), alike.size() > 1 ? times : "", when, first.reason());
    return new Finding(
        "client-disconnected", Finding.Severity.WARNING, "clients", evidence, first.remedy());
  }

  private static long millis(Instant start, Event event) {
    return Duration.between(start, event.at()).toMillis();
  }
}
