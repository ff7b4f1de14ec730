package io.mqlab.lab.fault;

import io.mqlab.api.Deadline;

/** The run around a fault. */
public interface RunHooks {
  FaultTargets targets();

  ClientTargets producers();

  ClientTargets consumers();

  /** Waits for every replica to be back in sync, and says whether that was seen. */
  boolean awaitWhole();

  /**
   * How long one change to the cluster may take, from now. It passes at once if the run is over.
   */
  Deadline patience();

  /** Whether the load has ended, or the run is being stopped. */
  boolean over();
}
