package io.mqlab.api.scenario;

/** What is done once a rolling restart has brought every node to a new release. */
public enum AfterUpgrade {
  /** Its formats and features are turned on. */
  FINALIZE,
  /** The nodes are restarted in turn again, on the first release. */
  ROLLBACK,
  NONE
}
