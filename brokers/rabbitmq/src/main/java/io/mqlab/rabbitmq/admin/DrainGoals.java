package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.QueueLimits;
import io.mqlab.rabbitmq.settings.QueueType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Drain goals, which ask the broker more as they are asked whether they have been reached. */
public record DrainGoals(
    Topology topology, List<ConsumerGroup> groups, ControlChannels control, ClusterAdmin admin) {
  private static final Duration BETWEEN_STEPS = Duration.ofMillis(100);
  private static final Duration STANDSTILL = Duration.ofSeconds(10);

  /** The way to the end of one queue. */
  @FunctionalInterface
  interface End {
    /** Takes the next step, and says whether it was the last. */
    boolean reached() throws IOException;
  }

  /** It writes nothing, unless to a stream: reading does not shorten that, so it takes a marker. */
  public DrainGoal offered() {
    return topology.type == QueueType.STREAM ? certain() : goal(it -> whenIdle(it, control));
  }

  /** Markers behind all that was acknowledged. */
  public DrainGoal certain() {
    Optional<QueueLimits> limits =
        topology.own()
            ? Optional.of(topology.limits())
            : admin.limits(topology, topology.first().name());
    boolean oneActive = limits.filter(QueueLimits::singleActiveConsumer).isPresent();
    return goal(it -> new CertainDrain(topology, it, control, oneActive));
  }

  /** The queue is empty and its consumers idle, twice running. This writes nothing. */
  static End whenIdle(ConsumerGroup.GroupQueue source, ControlChannels control) {
    AtomicInteger idleTimes = new AtomicInteger();
    return () -> {
      boolean idle = !source.subscriptions().isEmpty() && source.buffersEmpty();
      if (idle) {
        AMQP.Queue.DeclareOk state = state(source, control);
        // A quorum queue with no leader answers that it has no messages and no consumers.
        idle = state.getMessageCount() == 0 && state.getConsumerCount() > 0;
      }
      idleTimes.set(idle ? idleTimes.get() + 1 : 0);
      return idleTimes.get() >= 2;
    };
  }

  static AMQP.Queue.DeclareOk state(ConsumerGroup.GroupQueue source, ControlChannels control)
      throws IOException {
    return control.once(channel -> channel.queueDeclarePassive(source.queue.name()));
  }

  private DrainGoal goal(Function<ConsumerGroup.GroupQueue, End> ends) {

    Map<Integer, Progress> progress = new ConcurrentHashMap<>();
    return group ->
        progress.computeIfAbsent(group, it -> new Progress(groups.get(it), ends)).advance();
  }

  private final class Progress {
    private final ConsumerGroup group;
    private final List<End> open;

    private Deadline nextStep = Clock.SYSTEM.after(Duration.ZERO);
    private Deadline standstill = Clock.SYSTEM.after(STANDSTILL);
    private long handled;

    Progress(ConsumerGroup group, Function<ConsumerGroup.GroupQueue, End> ends) {
      this.group = group;
      this.open = new ArrayList<>(group.queues.stream().map(ends).toList());
    }

    synchronized boolean advance() {
      if (!open.isEmpty() && nextStep.passed()) {
        try {
          for (Iterator<End> each = open.iterator(); each.hasNext(); ) {
            if (each.next().reached()) {
              each.remove();
            }
          }
        } catch (IOException notNow) {
          // A queue that never answers leaves the drain unfinished, and so the verdict unknown.
        }
        nextStep = Clock.SYSTEM.after(BETWEEN_STEPS);
        renewIfStuck();
      }
      return open.isEmpty();
    }

    /** A fault can leave a consumer on a node that no longer feeds it. */
    private void renewIfStuck() {
      boolean stuck = handled == group.handled.sum();
      if (!stuck || standstill.passed()) {
        // Dropping a connection must cost no message, and touch none of another program's.
        if (stuck && topology.own() && topology.plan.options().off(ClientKey.AUTO_ACK)) {
          group.renewals.incrementAndGet();
        }
        handled = group.handled.sum();
        standstill = Clock.SYSTEM.after(STANDSTILL);
      }
    }
  }
}
