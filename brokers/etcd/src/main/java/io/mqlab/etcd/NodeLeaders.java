package io.mqlab.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.broker.Leaders;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Who leads, from every member's own account of itself. */
final class NodeLeaders implements Leaders {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(1);

  private record Status(
      String name, String id, String leaderId, long term, long committed, long applied) {
    static Status of(String name, JsonNode answer) {
      return new Status(
          name,
          answer.path("header").path("member_id").asText(),
          answer.path("leader").asText(),
          answer.path("raftTerm").asLong(),
          answer.path("raftIndex").asLong(),
          answer.path("raftAppliedIndex").asLong());
    }
  }

  private final List<EtcdMember> members;
  // A leader that is paused does not answer, but its followers still name it by its id.
  private final Map<String, String> namesById = new HashMap<>();
  private long committedBefore;

  NodeLeaders(List<EtcdMember> members) {
    this.members = members;
  }

  @Override
  public synchronized Optional<View> look() {
    List<Status> answers =
        members.stream().map(NodeLeaders::ask).toList().stream()
            .flatMap(answer -> answer.join().stream())
            .toList();
    if (answers.isEmpty()) {
      return Optional.empty();
    }
    answers.forEach(status -> namesById.put(status.id(), status.name()));
    // A member that is cut off raises its term with every election that it calls, but has no
    // leader.
    Optional<Status> newest =
        answers.stream()
            .filter(status -> !status.leaderId().isEmpty())
            .max(Comparator.comparingLong(Status::term));
    String leaderId = newest.map(Status::leaderId).orElse(null);
    Set<String> stale = new TreeSet<>();
    Set<String> inSync = new TreeSet<>();
    for (Status status : answers) {
      if (status.leaderId().equals(leaderId)) {
        // Under load a follower is always a little behind, so it is held to the last reading.
        if (status.applied() >= committedBefore) {
          inSync.add(status.name());
        }
      } else if (status.leaderId().equals(status.id())) {
        stale.add(status.name());
      }
    }
    committedBefore = answers.stream().mapToLong(Status::committed).max().orElseThrow();
    return Optional.of(
        new View(
            leaderId == null ? null : namesById.getOrDefault(leaderId, "member " + leaderId),
            stale,
            members.stream().map(EtcdMember::name).toList(),
            inSync,
            inSync.size() == members.size()));
  }

  private static CompletableFuture<Optional<Status>> ask(EtcdMember member) {
    return member
        .ask("maintenance/status", Map.of(), ANSWER_TIME)
        .orTimeout(2 * ANSWER_TIME.toMillis(), TimeUnit.MILLISECONDS)
        .thenApply(answer -> Optional.of(Status.of(member.name(), answer)))
        .exceptionally(noAnswer -> Optional.empty());
  }
}
