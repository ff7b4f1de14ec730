package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.broker.Leaders;
import io.mqlab.rabbitmq.settings.QueueType;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Who leads a queue, pieced together from what each started node says of itself. */
final class NodeLeaders implements Leaders {
  private static final Duration ANSWER_TIME = Duration.ofMillis(900);

  private final NodeAgents agents;
  private final String queue;
  private final QueueType type;
  private final int fewestCopies;
  private List<String> members = List.of();
  private long lastLeaderIndex;

  /** For a run's first queue. */
  NodeLeaders(NodeAgents agents, Topology topology) {
    this(
        agents,
        topology.first().name(),
        topology.type,
        topology.plan.rules().copies(agents.names().size()));
  }

  NodeLeaders(NodeAgents agents, String queue, QueueType type, int fewestCopies) {
    this.agents = agents;
    this.queue = queue;
    this.type = type;
    this.fewestCopies = fewestCopies;
  }

  /** Whether every node serves, and sees all the others. */
  static boolean allServing(NodeAgents agents) {
    return allServing(agents, agents.askAll(Map.of("ask", "role", "queue", ""), ANSWER_TIME));
  }

  private static boolean allServing(NodeAgents agents, Map<String, JsonNode> answers) {
    int nodes = agents.names().size();
    return answers.size() == nodes
        && answers.values().stream()
            .allMatch(it -> it.path("serving").asBoolean() && it.path("peers").size() >= nodes - 1);
  }

  @Override
  public Optional<View> look() {
    return viewOf(agents.askAll(Map.of("ask", "role", "queue", queue), ANSWER_TIME));
  }

  private synchronized Optional<View> viewOf(Map<String, JsonNode> answers) {
    if (answers.isEmpty()) {
      return Optional.empty();
    }
    long term = answers.values().stream().mapToLong(NodeLeaders::term).max().orElseThrow();
    Set<String> claimants = new TreeSet<>(answers.keySet());
    claimants.removeIf(node -> !hasRole(Objects.requireNonNull(answers.get(node)), "leader"));
    Optional<Map.Entry<String, JsonNode>> leader =
        answers.entrySet().stream()
            .filter(it -> claimants.contains(it.getKey()))
            .filter(it -> type != QueueType.QUORUM || term(it.getValue()) == term)
            .max(Comparator.comparingLong(it -> term(it.getValue())));
    if (leader.isEmpty()) {
      return Optional.of(new View(null, claimants, members, Set.of(), false));
    }
    String name = leader.get().getKey();
    JsonNode report = leader.get().getValue();
    claimants.remove(name);
    members = NodeAgents.names(report.path("members")).stream().sorted().toList();
    Set<String> inSync = new TreeSet<>(Set.of(name));
    answers.forEach(
        (node, answer) -> {
          if (members.contains(node) && keepsUp(node, answer, report)) {
            inSync.add(node);
          }
        });
    lastLeaderIndex = report.path("index").asLong();
    // A mirror that is down drops out of the list, where a Raft member stays.
    boolean whole =
        claimants.isEmpty()
            && inSync.containsAll(members)
            && members.size() >= fewestCopies
            && allServing(agents, answers);
    return Optional.of(new View(name, claimants, members, inSync, whole));
  }

  /** Under load no follower is level with the leader, so it is held to the leader's last report. */
  private boolean keepsUp(String node, JsonNode follower, JsonNode leader) {
    if (!hasRole(follower, "follower") || !NodeAgents.names(leader.path("peers")).contains(node)) {
      return false;
    }
    return type == QueueType.CLASSIC
        ? NodeAgents.names(leader.path("synced")).contains(node)
        : term(follower) == term(leader)
            && follower.path("index").asLong()
                >= Math.min(lastLeaderIndex, leader.path("index").asLong());
  }

  private static boolean hasRole(JsonNode answer, String role) {
    return answer.path("role").asText().equals(role);
  }

  private static long term(JsonNode answer) {
    return answer.path("term").asLong();
  }
}
