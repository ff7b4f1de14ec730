package io.mqlab.rabbitmq.doctor;

import static io.mqlab.rabbitmq.admin.ManagementApi.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.rules.Rules;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.ServerVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The doctor's rules, applied to a benchmark. It describes the run's own queues and clients as the
 * management API would, so it needs no such API and asks the cluster nothing.
 */
public record RunRemarks(Topology topology, ServerVersion version, ClientObservations observations)
    implements Remarks {
  private static final String PRODUCERS = "of the producers";
  private static final String CONSUMERS = "of the consumers";

  @Override
  public List<Finding> findings(Instant start) {
    if (topology.plan.scenario().mode() == Mode.VERIFY) {
      return List.of();
    }
    Load load = topology.plan.scenario().load();
    Duration elapsed = Duration.between(start, Instant.now());
    // Nothing is published during the drain.
    Duration sending =
        load.duration()
            .map(load.warmup()::plus)
            .filter(it -> it.compareTo(elapsed) < 0)
            .orElse(elapsed);
    double seconds = Math.max(1, (double) sending.toMillis() / 1000);
    ApiListing after = listing(observations.messages.sum(), observations.bytes.sum());
    return Rules.annotate(Snapshot.exact(listing(0, 0), after, seconds));
  }

  private ApiListing listing(long published, long received) {
    ClientSettings settings = topology.plan.options();

    ObjectNode connection =
        JSON.createObjectNode().put("name", PRODUCERS).put("recv_oct", received);
    ObjectNode publishing =
        JSON.createObjectNode()
            .put("name", PRODUCERS)
            .put("confirm", settings.on(ClientKey.CONFIRMS));
    publishing.putObject("connection_details").put("name", PRODUCERS);
    publishing.putObject("message_stats").put("publish", published);
    ObjectNode consuming =
        JSON.createObjectNode()
            .put("name", CONSUMERS)
            .put("prefetch_count", 0)
            .put("global_prefetch_count", 0);
    List<JsonNode> consumers = new ArrayList<>();
    for (int index = 0; index < topology.plan.scenario().load().consumers(); index++) {
      ObjectNode consumer =
          JSON.createObjectNode()
              .put("consumer_tag", index)
              .put("ack_required", !settings.on(ClientKey.AUTO_ACK))
              .put("prefetch_count", settings.number(ClientKey.PREFETCH));
      consumer.putObject("channel_details").put("name", CONSUMERS);
      consumer.putObject("queue").put("vhost", "/").put("name", topology.first().name());
      consumers.add(consumer);
    }
    return ApiListing.described(
        version.text(),
        Map.of(
            Kind.QUEUES,
            topology.own() ? List.of(declared()) : List.of(),
            Kind.CONNECTIONS,
            List.of(connection),
            Kind.CHANNELS,
            List.of(publishing, consuming),
            Kind.CONSUMERS,
            consumers));
  }

  /** All of a run's queues are alike, so the first stands for them. */
  private JsonNode declared() {
    QueuePlan plan = topology.plan;
    long messages = observations.messages.sum();
    ObjectNode declared =
        JSON.createObjectNode()
            .put("vhost", "/")
            .put("name", topology.first().name())
            .put("type", plan.rules().type().toString())
            .put("durable", plan.options().on(ClientKey.DURABLE))
            .put("auto_delete", plan.options().on(ClientKey.AUTO_DELETE))
            .put("messages", messages)
            .put("messages_persistent", plan.options().on(ClientKey.PERSISTENT) ? messages : 0);
    declared.set("arguments", JSON.valueToTree(plan.rules().arguments()));
    return declared.set(QueueSnapshot.POLICY, JSON.valueToTree(plan.rules().policy()));
  }
}
