package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.SendError;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;

/** Feeds a client that sends whole batches, and accounts for each message in them. */
final class BatchSender extends Sender {
  private final Recorder recorder;
  private final Clock clock;

  BatchSender(ClientContext context, int index, int producers, SendMeter meter) {
    super(index, producers, meter);

    this.recorder = context.recorder();
    this.clock = context.clock();
  }

  BatchProducer.Feed feed(LoadSchedule schedule) {
    return new Feed(schedule);
  }

  private final class Feed implements BatchProducer.Feed {
    private final LoadSchedule.Turns turns;

    private final LoadSchedule schedule;

    Feed(LoadSchedule schedule) {
      this.schedule = schedule;
      this.turns = schedule.turnsOf(index, producers);
    }

    @Override
    public int revision() {
      return schedule.revision();
    }

    @Override
    public long nanos() {
      return clock.nanos();
    }

    @Override
    public int take(long[] dueNanos) {
      int taken = turns.takeDue(dueNanos);
      if (taken == LoadSchedule.NEVER) {
        doneSending = true;
        return OVER;
      }
      if (taken > 0) {
        long first = attempted.get();
        recorder.attempted(index, first + taken - 1);
        attempted.lazySet(first + taken);
      }
      return taken;
    }

    @Override
    public long nanosUntilDue(int after) {
      return turns.nanosUntilDue(after);
    }

    @Override
    public boolean paced() {
      return turns.paced();
    }

    @Override
    public void acknowledged(BatchContents batch, long firstOffset) {
      long now = clock.nanos();
      long offset = firstOffset;
      for (int run = 0; run < batch.runs(); run++) {
        Recorder.Place place = new Recorder.Place(batch.topic(), batch.partition(), offset);
        recorder.acknowledged(index, batch.firstSequence(run), batch.length(run), place, null, now);
        offset = offset < 0 ? offset : offset + batch.length(run);
      }
      meter.acknowledged(batch, now);
    }

    @Override
    public void unacknowledged(BatchContents batch, SendError error) {
      for (int run = 0; run < batch.runs(); run++) {
        recorder.unacknowledged(index, batch.firstSequence(run), batch.length(run), error);
      }
      meter.unacknowledged(batch, error, clock.nanos());
    }
  }
}
