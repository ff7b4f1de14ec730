package io.mqlab.rabbitmq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.doctor.Seen;
import io.mqlab.api.result.Finding;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.rabbitmq.doctor.Census;
import io.mqlab.rabbitmq.doctor.Rules;
import io.mqlab.rabbitmq.doctor.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The doctor's rules, applied to a benchmark. It describes the run's own queues and clients as the
 * management API would, so it needs no such API and asks the cluster nothing.
 */
record RunRemarks(
    Plan plan, String queue, ServerVersion version, long messages, long bytes, double seconds) {
  private static final String PRODUCERS = "of the producers";
  private static final String CONSUMERS = "of the consumers";

  static RunRemarks of(Topology topology, ServerVersion version, Traffic traffic, Instant start) {
    Load load = topology.plan.scenario().load();
    Duration elapsed = Duration.between(start, Instant.now());
    // Nothing is published during the drain.
    Duration sending =
        load.duration()
            .map(load.warmup()::plus)
            .filter(it -> it.compareTo(elapsed) < 0)
            .orElse(elapsed);
    double seconds = Math.max(1, (double) sending.toMillis() / 1000);
    return new RunRemarks(
        topology.plan,
        topology.first().name(),
        version,
        traffic.messages.sum(),
        traffic.bytes.sum(),
        seconds);
  }

  List<Finding> findings() {
    if (plan.scenario().mode() == Mode.VERIFY) {
      return List.of();
    }
    return Rules.annotate(Snapshot.exact(census(0, 0), census(messages, bytes), seconds));
  }

  private Census census(long published, long received) {
    Options options = plan.options();
    ObjectNode overview = object().put("rabbitmq_version", version.text());
    ObjectNode connection = object().put("name", PRODUCERS).put("recv_oct", received);
    ObjectNode publishing =
        object().put("name", PRODUCERS).put("confirm", options.on(Key.CONFIRMS));
    publishing.putObject("connection_details").put("name", PRODUCERS);
    publishing.putObject("message_stats").put("publish", published);
    ObjectNode consuming =
        object().put("name", CONSUMERS).put("prefetch_count", 0).put("global_prefetch_count", 0);
    List<JsonNode> consumers = new ArrayList<>();
    for (int index = 0; index < plan.scenario().load().consumers(); index++) {
      ObjectNode consumer =
          object()
              .put("consumer_tag", index)
              .put("ack_required", !options.on(Key.AUTO_ACK))
              .put("prefetch_count", options.number(Key.PREFETCH));
      consumer.putObject("channel_details").put("name", CONSUMERS);
      consumer.putObject("queue").put("vhost", "/").put("name", queue);
      consumers.add(consumer);
    }
    return new Census(
        Seen.of(overview),
        Map.of(
            Census.Kind.NODES, Seen.missing("A run does not look at the nodes."),
            Census.Kind.QUEUES,
                Seen.of(plan.existing().isPresent() ? List.of() : List.of(declared())),
            Census.Kind.CONNECTIONS, Seen.of(List.of(connection)),
            Census.Kind.CHANNELS, Seen.of(List.of(publishing, consuming)),
            Census.Kind.CONSUMERS, Seen.of(consumers)));
  }

  /** All of a run's queues are alike, so the first stands for them. */
  private JsonNode declared() {
    ObjectNode declared =
        object()
            .put("vhost", "/")
            .put("name", queue)
            .put("type", plan.rules().type().toString())
            .put("durable", plan.options().on(Key.DURABLE))
            .put("auto_delete", plan.options().on(Key.AUTO_DELETE))
            .put("messages", messages)
            .put("messages_persistent", plan.options().on(Key.PERSISTENT) ? messages : 0);
    declared.set("arguments", ManagementApi.JSON.valueToTree(plan.rules().arguments()));
    declared.set(
        "effective_policy_definition", ManagementApi.JSON.valueToTree(plan.rules().policy()));
    return declared;
  }

  private static ObjectNode object() {
    return ManagementApi.JSON.createObjectNode();
  }
}
