package io.mqlab.rabbitmq.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Membership;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Changes the members of the run's quorum queues, as {@code rabbitmq-queues} does. */
record ReplicaChanges(NodeAgents agents, List<String> queues, Leaders leaders)
    implements Membership {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(300);

  @Override
  public Optional<String> add(String node, Deadline deadline) {
    Predicate<Leaders.View> done = view -> view.inSync().contains(node);
    return changeAll("add", node, deadline)
        .or(() -> await(done, node + " did not catch up", deadline));
  }

  @Override
  public Optional<String> remove(String node, Deadline deadline) {
    Predicate<Leaders.View> done = view -> view.leader() != null && !view.replicas().contains(node);
    return changeAll("remove", node, deadline)
        .or(() -> await(done, "no leader without " + node + " was seen", deadline));
  }

  @Override
  public Optional<String> moveLeadership(Deadline deadline) {
    AtomicReference<@Nullable String> first = new AtomicReference<>();
    return retry(
        deadline,
        () -> {
          Leaders.View view = leaders.look().orElse(null);
          String leader = view == null ? null : view.leader();
          if (view == null || leader == null) {
            return Optional.of("there was no leader");
          }
          first.compareAndSet(null, leader);
          if (!leader.equals(first.get())) {
            return Optional.empty();
          }
          Optional<String> successor =
              view.inSync().stream().filter(it -> !it.equals(leader)).findFirst();
          return successor.isEmpty()
              ? Optional.of("no follower was in sync")
              : change("lead", queues.get(0), successor.get(), leader, deadline)
                  .or(() -> Optional.of(leader + " still leads"));
        });
  }

  private Optional<String> changeAll(String change, String node, Deadline deadline) {
    for (String queue : queues) {
      // Only a member can find the queue's leader, and which nodes are members differs by queue.
      List<String> askers = new ArrayList<>(agents.names());
      Optional<String> failure =
          retry(
              deadline,
              () -> {
                Collections.rotate(askers, 1);
                return change(change, queue, node, askers.get(0), deadline);
              });
      if (failure.isPresent()) {
        return failure;
      }
    }
    return Optional.empty();
  }

  private Optional<String> change(
      String change, String queue, String node, String asker, Deadline deadline) {
    String erlangName = NodeAgents.erlangName(agents.host(node));
    Map<String, ?> request = Map.of("ask", change, "queue", queue, "node", erlangName);
    return agents.command(asker, request, deadline.atMost(Duration.ofSeconds(15)).remaining());
  }

  private Optional<String> await(Predicate<Leaders.View> done, String failure, Deadline deadline) {
    return retry(
        deadline,
        () -> leaders.look().filter(done).isPresent() ? Optional.empty() : Optional.of(failure));
  }

  /** Raft allows one change at a time, and none during an election, so a refusal may pass. */
  static Optional<String> retry(Deadline deadline, Supplier<Optional<String>> attempt) {
    Optional<String> failure = attempt.get();
    while (failure.isPresent() && deadline.remaining().compareTo(BETWEEN_ATTEMPTS) > 0) {
      deadline.atMost(BETWEEN_ATTEMPTS).sleep();
      failure = attempt.get();
    }
    return failure;
  }
}
