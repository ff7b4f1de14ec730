package io.mqlab.engine.workload.queue;

import io.mqlab.api.broker.Producer;
import io.mqlab.engine.record.measure.SendMeter;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** One of a run's producers. */
abstract sealed class Sender permits MessageSender, BatchSender {
  final int index;
  final int producers;
  final SendMeter meter;
  final AtomicLong attempted = new AtomicLong();

  /** Whether it will attempt nothing more. */
  volatile boolean doneSending;

  Sender(int index, int producers, SendMeter meter) {
    this.index = index;
    this.producers = producers;
    this.meter = meter;
  }

  final boolean allAnswered() {
    return meter.ended() == attempted.get();
  }

  Optional<Producer.Compression> compression() {
    return Optional.empty();
  }

  OptionalLong bytesSent() {
    return OptionalLong.empty();
  }
}
