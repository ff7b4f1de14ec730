package io.mqlab.api.scenario;

import java.util.OptionalInt;

/** Where the messages go. */
public sealed interface Topics {
  int count();

  /**
   * Topics that mqlab makes and removes.
   *
   * @param replicas when absent, three or as many as the cluster has nodes
   */
  record Created(int count, int partitions, OptionalInt replicas) implements Topics {
    public int replicasOn(int nodes) {
      return replicas.orElse(Math.min(3, nodes));
    }
  }

  /**
   * The user's topic, which is left in place.
   *
   * @param othersMayRead whether the user accepts that its consumers will get test messages
   */
  record Existing(String name, boolean othersMayRead) implements Topics {
    @Override
    public int count() {
      return 1;
    }
  }
}
