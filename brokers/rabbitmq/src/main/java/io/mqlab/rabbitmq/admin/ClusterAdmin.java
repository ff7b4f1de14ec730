package io.mqlab.rabbitmq.admin;

import io.mqlab.rabbitmq.settings.QueueLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What can be asked of a cluster beyond AMQP. By default, nothing. */
public interface ClusterAdmin {
  /** For the user's cluster with no management URL. */
  ClusterAdmin NONE = new ClusterAdmin() {};

  /** 0 if the cluster does not say. */
  default int nodes() {
    return 0;
  }

  /** Gives the queues that match a policy, in place of any other. */
  default void setPolicy(String name, String pattern, Map<String, Object> definition) {
    throw new IllegalStateException("a policy needs a management URL");
  }

  /** Spreads the replicas of the queues that have just been declared over the zones, if any. */
  default void spreadOverZones(Topology topology) {}

  /** Returns whether it is gone. */
  default boolean removePolicy(String name) {
    return false;
  }

  /** The rules in force for one of the run's queues; empty if the cluster will not say. */
  default Optional<QueueLimits> limits(Topology topology, String queue) {
    return Optional.empty();
  }

  default Map<String, Double> readGauges(Topology topology) {
    return Map.of();
  }

  /** Its {@code Leaders}, and its {@code Membership} if it has one. */
  default List<?> abilities(Topology topology) {
    return List.of();
  }
}
