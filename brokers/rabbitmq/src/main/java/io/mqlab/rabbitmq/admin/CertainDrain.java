package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.client.Messages;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a group has been handed all that a queue still holds. One marker would not: it
 * overtakes what a dead consumer holds, what has another priority, what lies on the other side of a
 * split, and what is on its way to another consumer. So there are three stages, and a change in any
 * subscription starts them again.
 *
 * <ol>
 *   <li>The queue is empty and counts just the run's live consumers. So it has taken back what the
 *       dead ones held, and has room for markers.
 *   <li>A marker for each priority, sent through each node, arrives. So all has been dealt out.
 *   <li>Each consumer handles a later marker. So it has handled all that it was dealt.
 * </ol>
 */
public final class CertainDrain implements DrainGoals.End {
  // A marker can expire, or be rejected or pushed out, so only its arrival counts.
  private static final Duration BETWEEN_RESENDS = Duration.ofMillis(500);

  private record Marker(String token, ClusterAccess.Endpoint node, @Nullable Integer priority) {}

  private final Topology topology;
  private final ConsumerGroup.GroupQueue source;
  private final ControlChannels control;
  private final boolean oneActive;
  private final List<Marker> awaited = new ArrayList<>();
  private List<ConsumerGroup.Subscription> subscriptions = List.of();
  private String lastToken = "";

  private Deadline resend = Clock.SYSTEM.after(Duration.ZERO);

  /**
   * Begins.
   *
   * @param oneActive whether the queue serves a single active consumer
   */
  public CertainDrain(
      Topology topology,
      ConsumerGroup.GroupQueue source,
      ControlChannels control,
      boolean oneActive) {
    this.topology = topology;
    this.source = source;
    this.control = control;
    this.oneActive = oneActive;
  }

  @Override
  public boolean reached() throws IOException {
    List<ConsumerGroup.Subscription> present = source.subscriptions();
    if (present.isEmpty() || (!present.equals(subscriptions) && !begin(present))) {
      return false;
    }
    awaited.removeIf(marker -> present.stream().anyMatch(has(marker.token())));
    if (!awaited.isEmpty()) {
      resendAwaited();
      return false;
    }

    if (!oneActive && present.size() > 1 && !present.stream().allMatch(has(lastToken))) {
      // The queue deals in turn.
      for (int sent = 0; sent < present.size(); sent++) {
        control.once(
            channel ->
                Messages.sendMarker(
                    channel, source.queue.name(), topology.runName, lastToken, null));
      }
      return false;
    }
    return settled(present) && present.equals(source.subscriptions());
  }

  private boolean begin(List<ConsumerGroup.Subscription> present) throws IOException {
    if (!settled(present)) {
      return false;
    }
    subscriptions = present;
    lastToken = UUID.randomUUID().toString();

    awaited.clear();
    for (ClusterAccess.Endpoint node : control.nodes()) {
      if (topology.plan.priorities().isEmpty()) {
        awaited.add(new Marker(lastToken + "/" + awaited.size(), node, null));
      }
      for (int priority : new TreeSet<>(topology.plan.priorities())) {
        awaited.add(new Marker(lastToken + "/" + awaited.size(), node, priority));
      }
    }
    resend = Clock.SYSTEM.after(Duration.ZERO);
    return true;
  }

  private boolean settled(List<ConsumerGroup.Subscription> present) throws IOException {
    if (topology.type == QueueType.STREAM) {
      return true; // No reader keeps a stream's messages from another.
    }
    AMQP.Queue.DeclareOk state = DrainGoals.state(source, control);
    // A quorum queue does not count the consumers that wait for their turn.
    int counted = oneActive && topology.type == QueueType.QUORUM ? 1 : present.size();
    return state.getMessageCount() == 0 && state.getConsumerCount() == counted;
  }

  private void resendAwaited() throws IOException {
    if (!resend.passed()) {
      return;
    }
    String queue = source.queue.name();
    for (Marker marker : List.copyOf(awaited)) {
      try {
        if (awaited.contains(marker)) {
          control.at(
              marker.node(),
              channel ->
                  Messages.sendMarker(
                      channel, queue, topology.runName, marker.token(), marker.priority()));
        }
      } catch (IOException e) {
        // Every node that mqlab started is meant to be up again. One of the user's may stay down,
        // but then a classic queue could have a master there that the others do not know of.
        if (topology.plan.scenario().startsCluster() || topology.type == QueueType.CLASSIC) {
          throw e;
        }
        // Its markers go through another node instead.
        List<ClusterAccess.Endpoint> nodes = control.nodes();
        ClusterAccess.Endpoint next = nodes.get((nodes.indexOf(marker.node()) + 1) % nodes.size());
        awaited.replaceAll(
            other ->
                other.node().equals(marker.node())
                    ? new Marker(other.token(), next, other.priority())
                    : other);
      }
    }
    resend = Clock.SYSTEM.after(BETWEEN_RESENDS);
  }

  private static Predicate<ConsumerGroup.Subscription> has(String token) {
    return subscription -> subscription.markers.contains(token);
  }
}
