package io.mqlab.rabbitmq.client;

import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.settings.QueueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A consumer group, which RabbitMQ does not have: who reads which queue, and how far they are. */
public final class ConsumerGroup {
  /** One {@code basic.consume}. Its deliveries come in the queue's order. */
  public static final class Subscription {
    public final Set<String> markers = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier channelOpen;
    volatile boolean cancelled;

    Subscription(BooleanSupplier channelOpen) {
      this.channelOpen = channelOpen;
    }

    boolean live() {
      return !cancelled && channelOpen.getAsBoolean();
    }
  }

  /** One queue, as one consumer is to read it. */
  static final class Assignment {
    final GroupQueue source;
    final DeliveryBuffer buffer;
    volatile @Nullable Subscription subscription;

    private Assignment(GroupQueue source, DeliveryBuffer buffer) {
      this.source = source;
      this.buffer = buffer;
    }

    Optional<Subscription> live() {
      return Optional.ofNullable(subscription).filter(Subscription::live);
    }
  }

  /** One queue, and the group's consumers that read it. */
  public static final class GroupQueue {
    public final Topology.Queue queue;
    private final List<Assignment> assignments = new CopyOnWriteArrayList<>();

    /** Where a stream is taken up again. AMQP 0-9-1 has no way to keep this on the broker. */
    volatile long nextOffset;

    private GroupQueue(Topology.Queue queue) {
      this.queue = queue;
    }

    /** Those of all its consumers; empty unless it has some, and each has subscribed. */
    public List<Subscription> subscriptions() {
      List<Assignment> taken = List.copyOf(assignments);
      List<Subscription> live =
          taken.stream().flatMap(assignment -> assignment.live().stream()).toList();
      return live.size() == taken.size() ? live : List.of();
    }

    public boolean buffersEmpty() {
      return assignments.stream().allMatch(assignment -> assignment.buffer.isEmpty());
    }
  }

  public final List<GroupQueue> queues;
  public final LongAdder handled = new LongAdder();

  /** Counts the times that the consumers have been asked to connect afresh. */
  public final AtomicInteger renewals = new AtomicInteger();

  /** Whether it only removes the run's last messages from the user's queue. */
  final boolean sweeping;

  private final int members;
  private final boolean compete;

  public ConsumerGroup(Topology topology, int number, boolean sweeping) {
    this.sweeping = sweeping;
    this.queues = topology.queuesOf(number).stream().map(GroupQueue::new).toList();
    this.members = Math.max(1, topology.plan.scenario().load().consumers());
    // Each reader of a stream gets all of it, so a stream has one reader in a group.
    this.compete = topology.type != QueueType.STREAM;
  }

  /** The queues are dealt out among the members, and spare members double up. */
  List<Assignment> assign(int member, DeliveryBuffer buffer) {
    List<Assignment> assignments = new ArrayList<>();
    int first = compete ? member % queues.size() : member;
    for (int index = first; index < queues.size(); index += members) {
      Assignment assignment = new Assignment(queues.get(index), buffer);
      assignment.source.assignments.add(assignment);
      assignments.add(assignment);
    }
    return assignments;
  }

  void leave(List<Assignment> assignments) {
    assignments.forEach(assignment -> assignment.source.assignments.remove(assignment));
  }

  /** Whether this process's consumers have subscribed, whichever queues are theirs. */
  public boolean settled() {
    return queues.stream()
        .allMatch(source -> source.subscriptions().size() == source.assignments.size());
  }

  public boolean joined() {
    return queues.stream().noneMatch(source -> source.subscriptions().isEmpty());
  }
}
