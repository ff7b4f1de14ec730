package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.engine.record.measure.Totals;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A running load, for something that steers it by what it measures. One thread uses it. */
public interface LoadControl {
  /**
   * Looks for the limit of a running load. The engine runs it, and does not know how it goes on.
   */
  @FunctionalInterface
  interface StressSearch {
    StressResult run(Scenario scenario, LoadControl load);
  }

  Clock clock();

  /** Offers this many messages a second from now on; 0 pauses. What was overdue is given up. */
  void offer(double perSecond);

  /** Lets the load go on. Returns false once the run must end, whatever is being done. */
  boolean runFor(Duration time);

  Totals totals();

  /** Messages that are due and not yet through: unsent, unanswered or unread. */
  long backlog();

  /** Stops counting the present backlog, which will never clear if messages were lost. */
  void writeOffBacklog();

  /** All that has been measured since the last call. */
  MeasuredInterval lap();

  /** The commonest error so far, in words. */
  Optional<String> commonestError();

  /** Starts again the nodes that have ended by themselves, and names them. */
  List<String> restartCrashed();

  void note(String text);

  /** Tells for about how much longer the search goes on. */
  default void timeLeft(Duration left) {}
}
