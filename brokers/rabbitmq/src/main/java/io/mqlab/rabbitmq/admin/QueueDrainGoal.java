package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.settings.ClientKey;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A drain's goal, which asks the broker more as it is asked whether it has been reached. */
public final class QueueDrainGoal implements DrainGoal {
  private static final Duration BETWEEN_STEPS = Duration.ofMillis(100);
  private static final Duration STANDSTILL = Duration.ofSeconds(10);

  /** The way to the end of one queue. */
  @FunctionalInterface
  public interface End {
    /** Takes the next step, and says whether it was the last. */
    boolean reached() throws IOException;
  }

  private final Map<Integer, Progress> progress = new HashMap<>();
  private final List<ConsumerGroup> groups;
  private final Function<ConsumerGroup.Reading, End> ends;
  private final boolean mayRenew;

  public QueueDrainGoal(
      Topology topology, List<ConsumerGroup> groups, Function<ConsumerGroup.Reading, End> ends) {
    this.groups = groups;
    this.ends = ends;
    // Dropping a connection must cost no message, and touch none of another program's.
    this.mayRenew = topology.own() && topology.plan.options().off(ClientKey.AUTO_ACK);
  }

  /** The queue is empty and its consumers idle, twice running. This writes nothing. */
  public static End whenIdle(ConsumerGroup.Reading reading, ControlChannels control) {
    AtomicInteger idleLooks = new AtomicInteger();
    return () -> {
      boolean idle = !reading.subscriptions().isEmpty() && reading.inboxesEmpty();
      if (idle) {
        AMQP.Queue.DeclareOk state = state(reading, control);
        // A quorum queue with no leader answers that it has no messages and no consumers.
        idle = state.getMessageCount() == 0 && state.getConsumerCount() > 0;
      }
      idleLooks.set(idle ? idleLooks.get() + 1 : 0);
      return idleLooks.get() >= 2;
    };
  }

  static AMQP.Queue.DeclareOk state(ConsumerGroup.Reading reading, ControlChannels control)
      throws IOException {
    return control.once(channel -> channel.queueDeclarePassive(reading.queue.name()));
  }

  @Override
  public synchronized boolean reachedBy(int group) {
    return progress.computeIfAbsent(group, number -> new Progress(groups.get(number))).advance();
  }

  private final class Progress {
    private final ConsumerGroup group;
    private final List<End> open;
    private Deadline nextStep = Clock.SYSTEM.after(Duration.ZERO);
    private Deadline standstill = Clock.SYSTEM.after(STANDSTILL);
    private long handled;

    Progress(ConsumerGroup group) {
      this.group = group;
      this.open = new ArrayList<>(group.readings.stream().map(ends).toList());
    }

    boolean advance() {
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
        if (stuck && mayRenew) {
          group.renewals.incrementAndGet();
        }
        handled = group.handled.sum();
        standstill = Clock.SYSTEM.after(STANDSTILL);
      }
    }
  }
}
