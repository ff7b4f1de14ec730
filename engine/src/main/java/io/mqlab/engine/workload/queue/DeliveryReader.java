package io.mqlab.engine.workload.queue;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.Deliveries;
import io.mqlab.api.broker.Envelope;
import io.mqlab.engine.record.Recorder;
import java.util.Arrays;

/**
 * Checks messages where they lie, and enters them in the record as {@link Receiver} would one by
 * one. Those that follow each other, in their producer's sequence and in the log, go in together.
 */
final class DeliveryReader {
  private final Envelope.Reader envelope;
  private final Recorder recorder;
  private final int producers;
  private final int topics;
  private final BatchContents first = new BatchContents();
  private final long[] dueNanos = new long[Deliveries.ROOM];
  private final int[] firstLengths = new int[Deliveries.ROOM];

  DeliveryReader(ClientContext context) {
    this(
        context.runId(),
        context.recorder(),
        context.scenario().load().producers(),
        context.scenario().topics().count());
  }

  DeliveryReader(long runId, Recorder recorder, int producers, int topics) {
    this.envelope = new Envelope.Reader(runId);
    this.recorder = recorder;
    this.producers = producers;
    this.topics = topics;
  }

  /** Those that the group had not had before. It is valid until the next call. */
  BatchContents firstDeliveries(Recorder.Reader reader, Deliveries all) {
    first.begin(all.topic(), all.partition(), 0);
    envelope.begin(all);
    int from = 0;
    int count = 0;
    int producer = 0;
    long sequence = 0;
    for (int at = 0; at < all.size(); at++) {
      if (!envelope.belongs(all, at)) {
        continue;
      }
      if (!envelope.intact(all, at)) {
        recorder.corrupted(reader);
        continue;
      }
      // If it is on the wrong topic, no producer sent it here.
      int sender =
          all.topic()
                  == MessageContents.topicOf(
                      envelope.producer(), envelope.sequence(), producers, topics)
              ? envelope.producer()
              : -1;
      if (at != from + count
          || sender != producer
          || envelope.sequence() != sequence + count
          || all.offset(at) != all.offset(from) + count
          || all.bodyLength(at) != all.bodyLength(from)) {
        enter(reader, all, from, count, producer, sequence);
        from = at;
        count = 0;
        producer = sender;
        sequence = envelope.sequence();
      }
      dueNanos[at] = envelope.scheduledMicros() * 1000;
      count++;
    }
    enter(reader, all, from, count, producer, sequence);
    return first;
  }

  /** Of one of the first deliveries. */
  int bodyLength(int message) {
    return firstLengths[message];
  }

  private void enter(
      Recorder.Reader reader, Deliveries all, int from, int count, int producer, long sequence) {
    if (count > 1 && recorder.deliveredAnew(reader, producer, sequence, count, place(all, from))) {
      note(all, from, count, sequence);
      return;
    }
    for (int step = 0; step < count; step++) {
      if (recorder.delivered(reader, producer, sequence + step, place(all, from + step))) {
        note(all, from + step, 1, sequence + step);
      }
    }
  }

  private void note(Deliveries all, int from, int count, long sequence) {
    Arrays.fill(firstLengths, first.messages(), first.messages() + count, all.bodyLength(from));
    first.add(sequence, dueNanos, from, count, all.bodyLength(from));
  }

  private static Recorder.Place place(Deliveries all, int message) {
    return new Recorder.Place(all.topic(), all.partition(), all.offset(message));
  }
}
