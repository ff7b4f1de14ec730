package io.mqlab.api.broker;

import io.mqlab.api.Words;
import io.mqlab.api.result.FaultRecord;
import io.mqlab.api.result.Finding;
import io.mqlab.api.scenario.FaultPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The times that a client lost its connection, its channel or its place in its group. */
public final class Disconnections {
  private static final int MOST_KEPT = 10_000;
  // A client may learn of a fault's effect only after the cluster is whole again.
  private static final long AFTERMATH_MS = 5000;

  private record Event(Instant at, String what, String reason, @Nullable String remedy) {}

  private final List<Event> events = new ArrayList<>();

  /**
   * Notes one that happened just now, and that mqlab did not intend.
   *
   * @param what such as "A consumer lost its connection to n1". Those alike are told together
   * @param reason the broker's if it gave one, to follow a colon
   */
  public synchronized void add(String what, String reason, @Nullable String remedy) {
    if (events.size() < MOST_KEPT) {
      events.add(new Event(Instant.now(), what, reason, remedy));
    }
  }

  /** The other remarks, after a warning of the disconnections that no fault explains. */
  public Remarks before(Remarks others, FaultPlan plan) {
    return new Remarks() {
      @Override
      public List<Finding> findings(Instant start) {
        // Without the faults' times, any of them may be a fault's doing.
        return plan.injected().isEmpty() ? findings(start, List.of()) : others.findings(start);
      }

      @Override
      public List<Finding> findings(Instant start, List<FaultRecord> faults) {
        return Stream.concat(unexplained(start, faults).stream(), others.findings(start).stream())
            .toList();
      }
    };
  }

  private synchronized List<Finding> unexplained(Instant start, List<FaultRecord> faults) {
    Map<String, List<Event>> alike =
        events.stream()
            .filter(it -> faults.stream().noneMatch(fault -> explains(fault, millis(start, it))))
            .collect(Collectors.groupingBy(Event::what, LinkedHashMap::new, Collectors.toList()));
    return alike.values().stream().map(each -> warning(each, start, !faults.isEmpty())).toList();
  }

  private static boolean explains(FaultRecord fault, long millis) {
    long whole = fault.endMs() + Objects.requireNonNullElse(fault.recoveryMs(), 0L);
    return millis >= fault.startMs() && millis <= whole + AFTERMATH_MS;
  }

  private Finding warning(List<Event> alike, Instant start, boolean amongFaults) {
    Event first = alike.get(0);
    String times =
        (events.size() == MOST_KEPT ? " at least " : " ") + Words.count(alike.size(), "time");
    return new Finding(
        "client-disconnected",
        Finding.Severity.WARNING,
        "clients",
        first.what()
            + (alike.size() > 1 ? times + ", first" : "")
            + " at "
            + Words.seconds(Math.max(0, millis(start, first)))
            + (amongFaults ? ", with no fault in force: " : ": ")
            + first.reason()
            + ".",
        first.remedy());
  }

  private static long millis(Instant start, Event event) {
    return Duration.between(start, event.at()).toMillis();
  }
}
