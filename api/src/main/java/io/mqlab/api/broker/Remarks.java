package io.mqlab.api.broker;

import io.mqlab.api.result.FaultRecord;
import io.mqlab.api.result.Finding;
import java.time.Instant;
import java.util.List;

/** The ability to tell of what only the plug-in saw, such as a time when sends were blocked. */
@FunctionalInterface
public interface Remarks {
  /**
   * Asked once, after the drain. They do not change the verdict.
   *
   * @param start when the run's clock stood at zero
   */
  List<Finding> findings(Instant start);

  /** Asked in its place where the run's faults are known, to leave out what they explain. */
  default List<Finding> findings(Instant start, List<FaultRecord> faults) {
    return findings(start);
  }
}
