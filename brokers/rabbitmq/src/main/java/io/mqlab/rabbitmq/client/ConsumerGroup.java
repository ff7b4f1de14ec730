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

  /** One consumer's place at one queue. */
  static final class Seat {
    final Reading reading;
    final DeliveryBuffer inbox;
    volatile @Nullable Subscription subscription;

    private Seat(Reading reading, DeliveryBuffer buffer) {
      this.reading = reading;
      this.inbox = buffer;
    }

    Optional<Subscription> live() {
      return Optional.ofNullable(subscription).filter(Subscription::live);
    }
  }

  /** The group's reading of one queue. */
  public static final class Reading {
    public final Topology.Queue queue;
    private final List<Seat> seats = new CopyOnWriteArrayList<>();

    /** Where a stream is taken up again. AMQP 0-9-1 has no way to keep this on the broker. */
    volatile long nextOffset;

    private Reading(Topology.Queue queue) {
      this.queue = queue;
    }

    /** Those of all its consumers; empty unless it has some, and each has subscribed. */
    public List<Subscription> subscriptions() {
      List<Seat> taken = List.copyOf(seats);
      List<Subscription> live = taken.stream().flatMap(seat -> seat.live().stream()).toList();
      return live.size() == taken.size() ? live : List.of();
    }

    public boolean inboxesEmpty() {
      return seats.stream().allMatch(seat -> seat.inbox.isEmpty());
    }
  }

  public final List<Reading> readings;
  public final LongAdder handled = new LongAdder();

  /** Counts the times that the consumers have been asked to connect afresh. */
  public final AtomicInteger renewals = new AtomicInteger();

  private final int members;
  private final boolean compete;

  public ConsumerGroup(Topology topology, int number) {
    this.readings = topology.queuesOf(number).stream().map(Reading::new).toList();
    this.members = Math.max(1, topology.plan.scenario().load().consumers());
    // Each reader of a stream gets all of it, so a stream has one reader in a group.
    this.compete = topology.type != QueueType.STREAM;
  }

  /** The queues are dealt out among the members, and spare members double up. */
  List<Seat> sit(int member, DeliveryBuffer buffer) {
    List<Seat> seats = new ArrayList<>();
    int first = compete ? member % readings.size() : member;
    for (int index = first; index < readings.size(); index += members) {
      Seat seat = new Seat(readings.get(index), buffer);
      seat.reading.seats.add(seat);
      seats.add(seat);
    }
    return seats;
  }

  void leave(List<Seat> seats) {
    seats.forEach(seat -> seat.reading.seats.remove(seat));
  }

  /** Whether this process's consumers have subscribed, whichever queues are theirs. */
  public boolean settled() {
    return readings.stream()
        .allMatch(reading -> reading.subscriptions().size() == reading.seats.size());
  }

  public boolean joined() {
    return readings.stream().noneMatch(reading -> reading.subscriptions().isEmpty());
  }
}
