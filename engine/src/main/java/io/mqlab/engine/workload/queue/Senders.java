package io.mqlab.engine.workload.queue;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.lab.fault.ClientTargets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** All of a run's producers. Wire clients share a few threads, as do very many of any others. */
final class Senders implements AutoCloseable, ClientTargets {
  private static final Duration STOP_TIME = Duration.ofSeconds(15);

  private final List<Sender> senders = new ArrayList<>();
  private final List<Consumer<LoadSchedule>> loops = new ArrayList<>();
  private final List<Runnable> closers = new ArrayList<>();
  private final ClientContext context;
  private final MessageSession session;
  private final ThreadSet threads;
  private volatile Optional<LoadSchedule> running = Optional.empty();

  Senders(ClientContext context, MessageSession session, ThreadSet.Failure failure) {
    this.context = context;
    this.session = session;
    this.threads = new ThreadSet(failure);
  }

  /** Makes the shard's clients, so that connecting is over before the clock starts. */
  void connect(Shard shard, int producers, IntFunction<SendMeter> meters, Runnable checkStop) {
    List<Integer> own = shard.producers(producers);
    boolean wire = context.scenario().client() == ClientKind.WIRE;
    Optional<BatchProducer.Factory> batches =
        session.ability(BatchProducer.Factory.class).filter(any -> wire);
    if (batches.isPresent()) {
      for (List<Integer> share : ClientThreads.dealOut(own, ClientThreads.CORES)) {
        checkStop.run();
        connect(batches.get(), share, producers, meters);
      }
      return;
    }
    refuseIf(wire && !session.sendsOnWire(), "this broker has no wire client.");
    List<MessageSender> all = new ArrayList<>();
    for (int index : own) {
      checkStop.run();
      MessageSender sender =
          new MessageSender(context, index, producers, session::producer, meters.apply(index));
      all.add(sender);
      senders.add(sender);
      closers.add(sender::close);
    }
    // In verify a sender waits for its answers, and under faults for its connection.
    if (all.size() <= Load.MOST_WITH_A_THREAD_EACH
        || context.scenario().mode() == Mode.VERIFY
        || context.scenario().faults().any()
        || !all.stream().allMatch(MessageSender::sharesThread)) {
      all.forEach(it -> loops.add(it::run));
    } else {
      ClientThreads.dealOut(all, ClientThreads.FOR_CLIENTS_THAT_BLOCK)
          .forEach(
              share ->
                  loops.add(schedule -> MessageSendLoop.run(share, schedule, context.clock())));
    }
  }

  private void connect(
      BatchProducer.Factory factory,
      List<Integer> share,
      int producers,
      IntFunction<SendMeter> meters) {
    BatchProducer clients =
        factory.connect(
            share.stream().map(it -> new MessageContents(context, it, producers)).toList());
    List<BatchSender> fed =
        share.stream()
            .map(it -> new BatchSender(context, it, producers, meters.apply(it)))
            .toList();
    senders.addAll(fed);
    closers.add(clients::close);
    loops.add(
        schedule -> {
          try {
            clients.run(fed.stream().map(it -> it.feed(schedule)).toList());
          } finally {
            fed.forEach(it -> it.doneSending = true);
          }
        });
  }

  void start(LoadSchedule schedule) {
    running = Optional.of(schedule);
    for (int at = 0; at < loops.size(); at++) {
      var loop = loops.get(at);
      threads.start("producer-" + at, () -> loop.accept(schedule));
    }
  }

  boolean doneSending() {
    return running.isEmpty() || senders.stream().allMatch(sender -> sender.doneSending);
  }

  boolean allAnswered() {
    return doneSending() && senders.stream().allMatch(Sender::allAnswered);
  }

  long attempted() {
    return senders.stream().mapToLong(sender -> sender.attempted.get()).sum();
  }

  /** Reports each producer's messages that fell due and are unsent, and returns their number. */
  long unsent(LoadSchedule schedule, Meter.Unsent listener) {
    return senders.stream()
        .mapToLong(it -> schedule.unsent(it.index, it.producers, it.attempted.get(), listener))
        .sum();
  }

  @Override
  public List<Integer> atWork() {
    return senders.stream()
        .filter(sender -> sender instanceof MessageSender it && it.alive())
        .map(sender -> sender.index)
        .toList();
  }

  @Override
  public boolean kill(int index) {
    ((MessageSender) senders.get(index)).kill();
    return true;
  }

  @Override
  public void replace(int index) {
    ((MessageSender) senders.get(index)).replace();
  }

  /** The least flattering of the producers' ratios, with the largest of their batches. */
  Optional<Producer.Compression> compression() {
    return senders.stream()
        .flatMap(sender -> sender.compression().stream())
        .reduce(Producer.Compression::leastFlattering);
  }

  /** Null unless every producer counts them. */
  @Nullable Long bytesSent() {
    long[] counts = senders.stream().flatMapToLong(sender -> sender.bytesSent().stream()).toArray();
    return counts.length < senders.size() ? null : LongStream.of(counts).sum();
  }

  /** Gives up on the sends still in flight. */
  @Override
  public void close() {
    running.ifPresent(LoadSchedule::endNow);
    running = Optional.empty();
    closers.forEach(Runnable::run);
    threads.awaitEnd(context.clock().after(STOP_TIME));
  }
}
