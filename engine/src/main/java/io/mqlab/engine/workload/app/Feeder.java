package io.mqlab.engine.workload.app;

import io.mqlab.api.Words;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.app.Message;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.App;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sends the application its messages: the load, and probes before and after it. */
final class Feeder implements AutoCloseable {
  private static final int EASED_TO_ONE_IN = 7;

  private final AppContext context;
  private final AppLedger ledger;
  private final AppSession.Input input;
  private final int bytes;
  private final SendMeter meter;
  private final SendMeter unmeasured = new SendMeter();
  private final AtomicLong attempted = new AtomicLong();
  private final AtomicLong leftOut = new AtomicLong();
  private volatile boolean easing;
  private volatile @Nullable SendError lastError;

  Feeder(AppContext context, AppSession.Input input) {
    this.context = context;
    this.ledger = context.ledger();
    this.input = input;
    this.bytes = context.bodyBytes();
    this.meter = context.workload().meter().sender(0);
  }

  void probe() {
    send(context.clock().nanos(), unmeasured);
  }

  /** Sends the load, each message once {@code room} has returned true. */
  void run(LoadSchedule schedule, BooleanSupplier room) {
    LoadSchedule.Turns turns = schedule.turnsOf(0, 1);
    for (long turn = 0; room.getAsBoolean(); turn++) {
      long due = turns.await();
      if (due == LoadSchedule.NEVER) {
        return;
      }
      if (attempted.get() == App.MOST_MESSAGES) {
        context
            .supervisor()
            .cutShort("it reached the limit of " + Words.count(App.MOST_MESSAGES, "message"));
        return;
      }
      if (easing && turn % EASED_TO_ONE_IN > 0) {
        leftOut.incrementAndGet();
      } else {
        attempted.incrementAndGet();
        send(due, meter);
      }
    }
  }

  /** Whether to send only a trickle. That is never done to a load that the user has sized. */
  void ease(boolean on) {
    easing =
        on && context.app().fitsRate() && context.workload().scenario().load().messages().isEmpty();
  }

  /** The messages that fell due while it {@link #ease}d, and were not sent. */
  long leftOut() {
    return leftOut.get();
  }

  /** Of the load. */
  long attempted() {
    return attempted.get();
  }

  boolean allAnswered() {
    return meter.ended() == attempted.get();
  }

  /** How the latest send that ended failed, if it did. */
  Optional<SendError> lastError() {
    return Optional.ofNullable(lastError);
  }

  @Override
  public void close() {
    input.close();
  }

  private void send(long due, SendMeter by) {
    // A queue has one lane. Otherwise it is known only from the answer.
    boolean oneLane = context.app().reads().isPresent() && !context.session().keepsLog();
    int number = ledger.add(due, oneLane ? 0 : -1);
    Message message = message(context.ids().of(number));
    long sent = context.clock().nanos();
    input.send(
        message,
        new Producer.Callback() {
          @Override
          public void acknowledged(int lane, long offset) {
            long now = context.clock().nanos();
            lastError = null;
            ledger.acknowledged(number, lane, offset, now / 1_000_000);
            by.acknowledged(0, lane, bytes, due, sent, now);
          }

          @Override
          public void unacknowledged(int lane, SendError error) {
            lastError = error;
            if (error.certainlyNotWritten()) {
              ledger.mark(number, Mark.FAILED);
            }
            by.unacknowledged(0, lane, error, sent, context.clock().nanos());
          }
        });
  }

  private Message message(String id) {
    App.Template template = context.app().message();
    Map<String, String> headers = new LinkedHashMap<>(template.headers());
    headers.replaceAll((name, text) -> text.replace(App.ID, id));
    return new Message(
        template.key().replace(App.ID, id), headers, template.body().replace(App.ID, id));
  }
}
