package io.mqlab.lab.fault;

import io.mqlab.api.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What one fault has really done so far, and when. Its record is made from this. */
final class FaultActions {
  static final String NOTHING = "nothing was done";

  private record Act(List<String> nodes, long atMs) {}

  private final Clock clock;
  private final List<Act> begun = new ArrayList<>();
  private List<String> nodes = List.of();
  private String description = NOTHING;

  FaultActions(Clock clock) {
    this.clock = clock;
  }

  /** Something is about to be done to these nodes, or with none, to the cluster or a client. */
  synchronized void begin(List<String> nodes) {
    begun.add(new Act(nodes, clock.millis()));
  }

  /** All that has been done by now, in the past tense, and to which nodes. */
  synchronized void done(List<String> nodes, String description) {
    this.nodes = List.copyOf(nodes);
    this.description = description;
  }

  synchronized List<String> nodes() {
    return nodes;
  }

  synchronized String description() {
    return description;
  }

  synchronized boolean anyDone() {
    return !description.equals(NOTHING);
  }

  synchronized Optional<Long> firstMs() {
    return begun.stream().map(Act::atMs).findFirst();
  }

  /** When the last act before that time began. */
  Optional<Long> lastMs(long untilMs) {
    return lastMs(untilMs, act -> true);
  }

  /** When the last act on that node before that time began. */
  Optional<Long> lastMs(long untilMs, String node) {
    return lastMs(untilMs, act -> act.nodes().contains(node));
  }

  private synchronized Optional<Long> lastMs(long untilMs, Predicate<Act> which) {
    return begun.stream()
        .filter(which)
        .map(Act::atMs)
        .filter(at -> at < untilMs)
        .max(Long::compare);
  }
}
