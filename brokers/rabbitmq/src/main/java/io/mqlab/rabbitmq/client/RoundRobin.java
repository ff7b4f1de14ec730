package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.scenario.Load;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueuePlan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals one producer's messages round the partitions and the priorities. */
public final class RoundRobin {
  private final int partitions;
  private final AMQP.BasicProperties[] byPriority;
  private final Map<Topology.Route, AMQP.BasicProperties[]> byRoute = new HashMap<>();
  private final int[] nextPartitions;
  private long sends;

  RoundRobin(Topology topology, int index) {
    this.partitions = topology.plan.partitions();
    this.byPriority = properties(topology.plan);
    int topics = topology.plan.scenario().topics().count();
    this.nextPartitions =
        new int
            [Load.keepsToOneTopic(topology.plan.scenario().load().producers(), topics)
                ? 1
                : topics];
    Arrays.fill(nextPartitions, index % partitions);
  }

  /** The properties of the load's messages, which take them in turn. */
  public static AMQP.BasicProperties[] properties(QueuePlan plan) {
    ClientSettings settings = plan.options();
    AMQP.BasicProperties.Builder builder =
        new AMQP.BasicProperties.Builder()
            .deliveryMode(
                settings.on(ClientKey.PERSISTENT) ? Messages.PERSISTENT : Messages.TRANSIENT)
            .expiration(settings.text(ClientKey.EXPIRATION).orElse(null));
    return plan.priorities().isEmpty()
        ? new AMQP.BasicProperties[] {builder.build()}
        : plan.priorities().stream()
            .map(priority -> builder.priority(priority).build())
            .toArray(AMQP.BasicProperties[]::new);
  }

  int partitionOf(int topic, byte @Nullable [] key) {
    if (partitions == 1) {
      return 0;
    }
    if (key != null) {
      // Keys differ only in their last digits, so the hash is mixed before it is cut down.
      return (int) (((Arrays.hashCode(key) * 0x9E3779B97F4A7C15L) >>> 33) % partitions);
    }
    int partition = nextPartitions[topic % nextPartitions.length];
    nextPartitions[topic % nextPartitions.length] = (partition + 1) % partitions;
    return partition;
  }

  AMQP.BasicProperties propertiesFor(Topology.Route route) {
    AMQP.BasicProperties[] choices =
        route.headers() == null
            ? byPriority
            : byRoute.computeIfAbsent(
                route,
                unused ->
                    Stream.of(byPriority)
                        .map(plain -> plain.builder().headers(route.headers()).build())
                        .toArray(AMQP.BasicProperties[]::new));
    // A whole round of the queues at each priority, or a queue might only ever get one of them.
    return choices[(int) (sends++ / ((long) partitions * nextPartitions.length) % choices.length)];
  }
}
