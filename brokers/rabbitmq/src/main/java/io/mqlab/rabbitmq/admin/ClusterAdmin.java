package io.mqlab.rabbitmq.admin;

import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Membership;
import io.mqlab.rabbitmq.settings.QueueLimits;
import java.util.Map;
import java.util.Optional;

/** What can be asked of a cluster beyond AMQP. */
public interface ClusterAdmin {
  int nodes();

  /** Gives the queues that match a policy, in place of any other. */
  void setPolicy(String name, String pattern, Map<String, Object> definition);

  /** Returns whether it is gone. */
  boolean removePolicy(String name);

  /** The rules in force for one of the run's queues; empty if the cluster will not say. */
  Optional<QueueLimits> limits(Topology topology, String queue);

  Gauges gauges(Topology topology);

  Leaders leaders(Topology topology);

  Optional<Membership> membership(Topology topology);
}
