package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.rabbitmq.client.Alarms;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The overseer's readings, and those that the clients and AMQP itself give. */
public final class ClusterGauges implements Gauges {
  private static final Duration QUESTION_TIME = Duration.ofSeconds(2);
  private static final int MOST_QUEUES_ASKED = 20;

  private final Topology topology;
  private final Alarms alarms;
  private final ControlChannels control;
  private final Optional<Gauges> overseer;
  private final ClientObservations observations;

  public ClusterGauges(
      Topology topology,
      Connector connector,
      Optional<ClusterAdmin> overseer,
      ClientObservations observations) {
    this.topology = topology;
    this.alarms = connector.alarms;
    this.control = new ControlChannels(connector, QUESTION_TIME);
    this.overseer = overseer.map(it -> it.gauges(topology));
    this.observations = observations;
  }

  @Override
  public Map<String, Double> read() {
    Map<String, Double> readings = new HashMap<>(overseer.map(Gauges::read).orElse(Map.of()));
    alarms.recentShare().ifPresent(it -> readings.put(Gauge.BLOCKED.of("producers"), it));
    List<Topology.Queue> queues = topology.queues();
    if (!topology.plan.scenario().startsCluster()
        && topology.type != QueueType.STREAM
        && queues.size() <= MOST_QUEUES_ASKED) {
      try {
        readings.put(Gauge.READY.of(JsonGauges.QUEUES), (double) ready(queues));
      } catch (IOException noAnswer) {
        // The reading is left out, or the overseer's older one stands.
      }
    }
    return readings;
  }

  private long ready(List<Topology.Queue> queues) throws IOException {
    long ready = 0;
    for (Topology.Queue queue : queues) {
      AMQP.Queue.DeclareOk state =
          control.once(channel -> channel.queueDeclarePassive(queue.name()));
      if (state.getMessageCount() == 0
          && state.getConsumerCount() == 0
          && topology.plan.scenario().load().consumers() > 0) {
        throw new IOException("an overloaded or leaderless quorum queue answers with zeros");
      }
      ready += state.getMessageCount();
      if (!topology.own()
          && state.getConsumerCount() > topology.plan.scenario().load().consumers()) {
        observations.foreignConsumers = true;
      }
    }
    return ready;
  }
}
