package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.Zones;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Administers a cluster that mqlab started. */
public record AgentAdmin(NodeAgents agents) implements ClusterAdmin {
  private static final Duration COMMAND_TIME = Duration.ofSeconds(30);
  private static final Duration READING_TIME = Duration.ofSeconds(2);
  // Each takes a call to the queue, which would disturb a run with thousands.
  private static final int MOST_QUEUES_COUNTED = 500;

  @Override
  public int nodes() {
    return agents.names().size();
  }

  @Override
  public void setPolicy(String name, String pattern, Map<String, Object> definition) {
    Map<String, ?> request =
        Map.of("ask", "set-policy", "name", name, "pattern", pattern, "definition", definition);
    Optional<String> refusal = command(request);
    if (refusal.isPresent()) {
      throw new CannotRunException("RabbitMQ did not take the policy: " + refusal.get());
    }
  }

  @Override
  public boolean removePolicy(String name) {
    return command(Map.of("ask", "remove-policy", "name", name)).isEmpty();
  }

  @Override
  public void spreadOverZones(Topology topology) {
    spreadOverZones(
        topology.plan,
        Stream.concat(
                topology.queues().stream().map(Topology.Queue::name),
                topology.deadLetterQueue().stream())
            .toList());
  }

  void spreadOverZones(QueuePlan plan, List<String> queues) {
    Zones zones = plan.scenario().cluster().zones();
    if (plan.rules().type() == QueueType.QUORUM && zones.count() > 1 && zones.count() < nodes()) {
      queues.forEach(new ZonePlacement(agents, zones)::spread);
    }
  }

  /** No one else has given this cluster a policy. */
  @Override
  public Optional<QueueLimits> limits(Topology topology, String queue) {
    return Optional.of(
        topology.deadLetterQueue().equals(Optional.of(queue))
            ? new QueueLimits(QueueType.CLASSIC, Map.of(), Map.of())
            : topology.limits());
  }

  @Override
  public Map<String, Double> readGauges(Topology topology) {
    List<String> queues = topology.queues().stream().map(Topology.Queue::name).toList();
    Map<String, ?> request =
        Map.of("ask", "gauges", "queues", queues.size() > MOST_QUEUES_COUNTED ? List.of() : queues);

    JsonGauges gauges = new JsonGauges();
    Map<String, JsonNode> answers = agents.askAll(request, READING_TIME);
    answers.forEach(
        (node, answer) -> {
          gauges.put(Gauge.CHANNELS.of(node), answer.path("channels"));
          gauges.put(Gauge.QUEUES.of(JsonGauges.CLUSTER), answer.path("queues"));
          gauges.put(Gauge.DISK_FREE.of(node), answer.path("disk_free"));
          gauges.put(Gauge.MEMORY_SHARE.of(node), answer.path("memory_share"));
          gauges.putShare(
              Gauge.CONNECTION_SHARE.of(node),
              answer.path("connections"),
              answer.path("connection_limit"));
        });
    // While a queue has no leader, or two, a sum would mislead.
    if (answers.values().stream().mapToInt(it -> it.path("led").asInt()).sum() == queues.size()) {
      for (JsonNode answer : answers.values()) {
        gauges.add(Gauge.READY.of(JsonGauges.QUEUES), answer.path("ready"));
        gauges.add(Gauge.UNACKNOWLEDGED.of(JsonGauges.QUEUES), answer.path("unacknowledged"));
      }
    }
    for (String node : agents.names()) {
      long bytes = agents.host(node).bytesIn(NodeAgents.DATA);
      if (bytes > 0) {
        gauges.all.put(Gauge.DISK.of(node), (double) bytes);
      }
    }
    return gauges.all;
  }

  /** Its messages, ready or unacknowledged; empty while it has no leader, or two. */
  Optional<Long> depth(String queue) {
    List<JsonNode> leaders =
        agents
            .askAll(Map.of("ask", "gauges", "queues", List.of(queue)), READING_TIME)
            .values()
            .stream()
            .filter(answer -> answer.path("led").asInt() == 1)
            .toList();
    return leaders.stream()
        .filter(any -> leaders.size() == 1)
        .map(it -> it.path("ready").asLong() + it.path("unacknowledged").asLong())
        .findFirst();
  }

  @Override
  public List<?> abilities(Topology topology) {
    Leaders leaders = new NodeLeaders(agents, topology);
    return topology.type == QueueType.QUORUM
        ? List.of(
            leaders,
            new ReplicaChanges(
                agents,
                topology.queues().stream().map(Topology.Queue::name).toList(),
                new NodeLeaders(agents, topology)))
        : List.of(leaders);
  }

  private Optional<String> command(Map<String, ?> request) {
    return agents.command(agents.names().iterator().next(), request, COMMAND_TIME);
  }
}
