package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Zones;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Spreads each quorum queue's members over the zones, of which RabbitMQ knows nothing. */
record ZonePlacement(NodeAgents agents, Zones zones) {
  private static final Duration TIME_FOR_QUEUE = Duration.ofSeconds(60);
  private static final Duration ANSWER_TIME = Duration.ofSeconds(5);
  private static final Duration CHANGE_TIME = Duration.ofSeconds(15);

  void spread(String queue) {
    Deadline deadline = Clock.SYSTEM.after(TIME_FOR_QUEUE);
    List<String> wanted = new ArrayList<>();
    Optional<String> failure = ReplicaChanges.retry(deadline, () -> step(queue, wanted));
    if (failure.isPresent()) {
      throw new CannotRunException(
          "cannot spread the queue " + queue + " over the zones: " + failure.get() + ".");
    }
  }

  /** As many nodes as there are members, the leader first, with as few moves as that allows. */
  static List<String> choose(
      Zones zones, Collection<String> nodes, String leader, List<String> members) {
    List<String> chosen = new ArrayList<>(List.of(leader));
    Comparator<String> byCompany =
        Comparator.comparingLong(
            node -> chosen.stream().filter(it -> zones.of(it).equals(zones.of(node))).count());
    while (chosen.size() < members.size()) {
      chosen.add(
          Stream.concat(members.stream(), nodes.stream())
              .filter(node -> !chosen.contains(node))
              .min(byCompany.thenComparing(node -> !members.contains(node)))
              .orElseThrow());
    }
    return chosen;
  }

  /** Makes one change, and says what is amiss, until the leader names the wanted members. */
  private Optional<String> step(String queue, List<String> wanted) {
    Optional<Map.Entry<String, JsonNode>> leading =
        agents.askAll(Map.of("ask", "role", "queue", queue), ANSWER_TIME).entrySet().stream()
            .filter(it -> it.getValue().path("role").asText().equals("leader"))
            .findFirst();
    if (leading.isEmpty()) {
      return Optional.of("it has no leader");
    }
    String leader = leading.get().getKey();
    List<String> members = NodeAgents.names(leading.get().getValue().path("members"));
    if (wanted.isEmpty()) {
      wanted.addAll(choose(zones, agents.names(), leader, members));
    }
    return wanted.stream()
        .filter(node -> !members.contains(node))
        .findFirst()
        .map(node -> change("add", queue, node, leader))
        .or(
            () ->
                members.stream()
                    .filter(node -> !wanted.contains(node))
                    .findFirst()
                    .map(node -> change("remove", queue, node, leader)));
  }

  private String change(String change, String queue, String node, String leader) {
    Map<String, String> request =
        Map.of("ask", change, "queue", queue, "node", NodeAgents.erlangName(agents.host(node)));
    return agents
        .command(leader, request, CHANGE_TIME)
        .orElse("it did not " + change + " " + node + " in time");
  }
}
