package io.mqlab.api.broker;

import io.mqlab.api.workload.Client;
import java.util.Optional;

/** A session whose clients do the operations of the scenario's workload. */
public interface OperationSession extends Session {
  /**
   * A client for a worker, numbered from 0. The same one is asked for again, perhaps during a
   * fault, whenever its client is replaced. If this throws, the operation fails.
   */
  Client open(int worker) throws Exception;

  /** The setting that allows a finding of this rule, if there is one. It is asked after closing. */
  default Optional<Advice.Cause> explain(String rule) {
    return Optional.empty();
  }
}
