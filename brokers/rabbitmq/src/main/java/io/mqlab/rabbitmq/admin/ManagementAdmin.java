package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.EnumUtils;

/**
 * Administers the user's cluster through its management API, whose figures are some seconds old.
 */
public final class ManagementAdmin implements ClusterAdmin {
  private static final Duration STATISTICS_TIME = Duration.ofSeconds(12);
  private static final int PAGE = 500;
  // Above any that a person would give, so that the run's queues get the run's policy.
  private static final int PRIORITY = 1_000_000;

  private final ManagementApi api;
  private final String virtualHost;
  private final int nodes;

  public ManagementAdmin(ManagementApi api, ClusterAccess access) {
    this.api = api;
    this.virtualHost = ManagementApi.escape(access.virtualHost());
    try {
      api.whoAmI();
    } catch (IOException e) {
      throw ClientErrors.failure("cannot use " + api, e);
    }
    // Only a user with the tag "monitoring" sees the nodes.
    this.nodes = api.find("nodes?columns=name").size();
  }

  /** 0 if the user may not know. */
  @Override
  public int nodes() {
    return nodes;
  }

  @Override
  public void setPolicy(String name, String pattern, Map<String, Object> definition) {
    Map<String, ?> policy =
        Map.of(
            "pattern",
            pattern,
            "definition",
            definition,
            "priority",
            PRIORITY,
            "apply-to",
            "queues");
    try {
      api.call("PUT", policyPath(name), policy, ManagementApi.TIMEOUT);
    } catch (IOException e) {
      throw ClientErrors.failure("cannot set the policy through " + api, e);
    }
  }

  @Override
  public boolean removePolicy(String name) {
    try {
      api.call("DELETE", policyPath(name), null, ManagementApi.TIMEOUT);
      return true;
    } catch (IOException e) {
      // Whoever may not delete a policy could not make one.
      return e instanceof ManagementApi.Refusal refusal && refusal.status / 100 == 4;
    }
  }

  /** What the API says of the queue; a missing node if nothing. */
  JsonNode queue(String name) {
    return api.find("queues/" + virtualHost + "/" + ManagementApi.escape(name));
  }

  @Override
  public Optional<QueueLimits> limits(Topology topology, String name) {
    // The policy in force is among a queue's statistics, which a new queue does not have yet.
    Deadline deadline = Clock.SYSTEM.after(STATISTICS_TIME);
    JsonNode queue = queue(name);
    while (!queue.has("effective_policy_definition")) {
      if (deadline.passed()) {
        return Optional.empty();
      }
      deadline.atMost(Duration.ofMillis(500)).sleep();
      queue = queue(name);
    }
    Map<String, Object> arguments = map(queue.path("arguments"));
    Map<String, Object> policy = map(queue.path("effective_policy_definition"));
    return typeOf(queue).map(type -> new QueueLimits(type, arguments, policy));
  }

  static Optional<QueueType> typeOf(JsonNode queue) {
    return Optional.ofNullable(
        EnumUtils.getEnumIgnoreCase(QueueType.class, queue.path("type").asText()));
  }

  @Override
  public Map<String, Double> readGauges(Topology topology) {
    Set<String> names = topology.groupsByQueue().keySet();

    JsonGauges gauges = new JsonGauges();
    JsonNode totals = api.find("overview").path("object_totals");
    gauges.put(Gauge.CONNECTIONS.of(JsonGauges.CLUSTER), totals.path("connections"));
    gauges.put(Gauge.CHANNELS.of(JsonGauges.CLUSTER), totals.path("channels"));
    gauges.put(Gauge.QUEUES.of(JsonGauges.CLUSTER), totals.path("queues"));
    api.find("nodes").forEach(node -> readNode(node, gauges));
    if (topology.type != QueueType.STREAM && names.size() < PAGE) {
      for (JsonNode queue : queuesOf(topology)) {
        if (names.contains(queue.path("name").asText())) {
          gauges.add(Gauge.READY.of(JsonGauges.QUEUES), queue.path("messages_ready"));
          gauges.add(
              Gauge.UNACKNOWLEDGED.of(JsonGauges.QUEUES), queue.path("messages_unacknowledged"));
        }
      }
    }
    return gauges.all;
  }

  @Override
  public List<?> abilities(Topology topology) {
    return List.of(new AdminLeaders(api, () -> queue(topology.first().name())));
  }

  private Iterable<JsonNode> queuesOf(Topology topology) {
    return topology.own()
        ? api.find(
                "queues/%s?page=1&page_size=%s&columns=name,messages_ready,messages_unacknowledged&name=%s"
                    .formatted(virtualHost, PAGE, topology.runName))
            .path("items")
        : List.of(queue(topology.first().name()));
  }

  public static void readNode(JsonNode node, JsonGauges gauges) {
    if (!node.path("running").asBoolean()) {
      return;
    }
    String name = node.path("name").asText();
    gauges.put(Gauge.MEMORY.of(name), node.path("mem_used"));
    gauges.putShare(Gauge.MEMORY_SHARE.of(name), node.path("mem_used"), node.path("mem_limit"));
    gauges.put(Gauge.DISK_FREE.of(name), node.path("disk_free"));
    // The API has no CPU time. Erlang's run queue is its counterpart of the load average.
    gauges.putShare(Gauge.LOAD_PER_CORE.of(name), node.path("run_queue"), node.path("processors"));
    // From 4.0 on sockets are not counted, and the file descriptors are the limit.
    String share = Gauge.CONNECTION_SHARE.of(name);
    gauges.putShare(share, node.path("sockets_used"), node.path("sockets_total"));
    gauges.putShare(share, node.path("fd_used"), node.path("fd_total"));
  }

  private String policyPath(String name) {
    return "policies/" + virtualHost + "/" + ManagementApi.escape(name);
  }

  /** The API writes an empty object as an empty list. */
  private static Map<String, Object> map(JsonNode object) {
    return object.isObject()
        ? ManagementApi.JSON.convertValue(object, new TypeReference<Map<String, Object>>() {})
        : Map.of();
  }
}
