package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.rabbitmq.client.Alarms;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The admin's readings, and those that the clients and AMQP itself give. */
public record ClusterGauges(
    Topology topology,
    Alarms alarms,
    ControlChannels control,
    ClusterAdmin admin,
    ClientObservations observations)
    implements Gauges {
  public static final Duration QUESTION_TIME = Duration.ofSeconds(2);
  private static final int MOST_QUEUES_ASKED = 20;

  @Override
  public Map<String, Double> read() {
    Map<String, Double> readings = new HashMap<>(admin.readGauges(topology));
    alarms.recentShare().ifPresent(it -> readings.put(Gauge.BLOCKED.of("producers"), it));
    List<Topology.Queue> queues = topology.queues();
    if (!topology.plan.scenario().startsCluster()
        && topology.type != QueueType.STREAM
        && queues.size() <= MOST_QUEUES_ASKED) {
      try {
        readings.put(Gauge.READY.of(JsonGauges.QUEUES), (double) ready(queues));
      } catch (IOException noAnswer) {
        // The reading is left out, or the admin's older one stands.
      }
    }
    return readings;
  }

  private long ready(List<Topology.Queue> queues) throws IOException {
    int consumers = topology.plan.scenario().load().consumers();
    long ready = 0;
    for (Topology.Queue queue : queues) {
      AMQP.Queue.DeclareOk state =
          control.once(channel -> channel.queueDeclarePassive(queue.name()));
      if (state.getMessageCount() == 0 && state.getConsumerCount() == 0 && consumers > 0) {
        throw new IOException("an overloaded or leaderless quorum queue answers with zeros");
      }
      ready += state.getMessageCount();
      if (!topology.own() && state.getConsumerCount() > consumers) {
        observations.foreignConsumers.set(true);
      }
    }
    return ready;
  }
}
