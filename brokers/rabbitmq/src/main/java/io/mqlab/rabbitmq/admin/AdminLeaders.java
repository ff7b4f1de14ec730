package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.broker.Leaders;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who leads the first queue on the user's cluster, as the management API has it. */
record AdminLeaders(ManagementApi api, Supplier<JsonNode> firstQueue) implements Leaders {
  @Override
  public Optional<View> look() {
    JsonNode queue = firstQueue.get();
    if (!queue.has("node")) {
      return Optional.empty();
    }
    boolean down = queue.path("state").asText().matches("down|crashed|stopped|minority");
    String home = queue.path(queue.path("leader").isTextual() ? "leader" : "node").asText();
    Set<String> replicas = texts(queue, "members", "slave_nodes");
    Set<String> inSync = texts(queue, "online", "synchronised_slave_nodes");
    replicas.add(home);
    if (!down && !queue.has("online")) {
      inSync.add(home);
    }
    String leader = inSync.contains(home) && !down ? home : null;
    return Optional.of(
        new View(
            leader,
            Set.of(),
            List.copyOf(replicas),
            inSync,
            leader != null && inSync.containsAll(replicas)));
  }

  @Override
  public List<String> members() {
    return api.find("nodes?columns=name,running")
        .valueStream()
        .filter(node -> node.path("running").asBoolean())
        .map(node -> node.path("name").asText())
        .toList();
  }

  private static Set<String> texts(JsonNode queue, String... lists) {
    return Stream.of(lists)
        .flatMap(list -> queue.path(list).valueStream())
        .map(JsonNode::asText)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
