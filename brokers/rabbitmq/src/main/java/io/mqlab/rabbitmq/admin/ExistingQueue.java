package io.mqlab.rabbitmq.admin;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.client.ClientObservations;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.client.ConsumerGroup;
import io.mqlab.rabbitmq.client.ForeignMessages;
import io.mqlab.rabbitmq.client.GroupConsumer;
import io.mqlab.rabbitmq.client.SharedConnection;
import io.mqlab.rabbitmq.settings.QueueLimits;
import java.io.IOException;
import java.time.Duration;

/** The user's queue during a run, which must have it to itself and leave nothing in it. */
public final class ExistingQueue {
  private final Topology topology;
  private final ControlChannels control;
  private final ClientObservations observations;
  private volatile boolean foundAlone;

  public ExistingQueue(
      Topology topology, ControlChannels control, ClientObservations observations) {
    this.topology = topology;
    this.control = control;
    this.observations = observations;
  }

  /** Whether the user's queue is seen to have the run's consumers, and nothing of anyone else's. */
  public boolean aloneOn(ConsumerGroup group, ClusterAdmin admin) {
    if (foundAlone) {
      return true;
    }
    ConsumerGroup.GroupQueue source = group.queues.get(0);
    int own = topology.plan.scenario().load().consumers();
    int counted;
    try {
      counted = DrainGoals.state(source, control).getConsumerCount();
    } catch (IOException noAnswer) {
      return false;
    }
    if (observations.foreignMessages.sum() > 0) {
      throw ForeignMessages.intrusion();
    }
    if (counted > own) {
      throw new CannotRunException("another program is consuming from the queue.");
    }
    // A quorum queue with a single active consumer counts only that one.
    foundAlone =
        counted == own
            || (counted == 1
                && admin
                    .limits(topology, source.queue.name())
                    .map(QueueLimits::singleActiveConsumer)
                    .orElse(true));
    return foundAlone;
  }

  /** Takes the run's remaining messages out of the user's queue, and says whether all are gone. */
  public boolean sweep(Connector connector, Duration idleTime) {
    ConsumerGroup group = new ConsumerGroup(topology, 0, true);
    DrainGoals.End end = DrainGoals.whenIdle(group.queues.get(0), control);
    Deadline deadline = Clock.SYSTEM.after(idleTime);
    SharedConnection connection =
        new SharedConnection.Pool(connector, topology.plan.options(), Scope.CONSUMER, 1).join(0);
    ClientObservations swept = new ClientObservations(false);
    try (Consumer sweeper = new GroupConsumer(connection, topology, group, swept, 0)) {
      while (!deadline.passed()) {
        long before = group.handled.sum();
        sweeper.poll(Duration.ofMillis(100), (topic, partition, offset, body, header) -> {});
        if (group.handled.sum() > before) {
          deadline = Clock.SYSTEM.after(idleTime);
        } else if (end.reached()) {
          return true;
        }
      }
      return false;
    } catch (IOException | CannotRunException e) {
      return observations.messages.sum() == 0;
    }
  }
}
