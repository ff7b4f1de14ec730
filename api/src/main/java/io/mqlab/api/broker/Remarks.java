package io.mqlab.api.broker;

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
}
