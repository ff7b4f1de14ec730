package io.mqlab.engine.workload.queue;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.ClientKind;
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
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** All of a run's producers, each on its own thread. */
final class Senders implements AutoCloseable, ClientTargets {
  private static final Duration STOP_TIME = Duration.ofSeconds(15);

  private final List<Sender> senders = new ArrayList<>();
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
  void connect(Shard shard, int producers, IntFunction<SendMeter> meters) {
    for (int index : shard.producers(producers)) {
      SendMeter meter = meters.apply(index);
      if (context.scenario().client() == ClientKind.WIRE) {
        BatchProducer client =
            session
                .ability(BatchProducer.Factory.class)
                .orElseThrow(() -> new BadInputException("this broker has no wire client."))
                .connect(index, new MessageContents(context, index, producers));
        senders.add(new BatchSender(context, index, producers, client, meter));
      } else {
        senders.add(new MessageSender(context, index, producers, session::producer, meter));
      }
    }
  }

  void start(LoadSchedule schedule) {
    running = Optional.of(schedule);
    for (Sender sender : senders) {
      threads.start("producer-" + senders.indexOf(sender), () -> sender.run(schedule));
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
    senders.forEach(Sender::close);
    threads.awaitEnd(context.clock().after(STOP_TIME));
  }
}
