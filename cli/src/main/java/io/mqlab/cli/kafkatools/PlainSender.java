package io.mqlab.cli.kafkatools;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.broker.Transactions;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One producer's loop for messages that go exactly as given: with no envelope, and no ledger. */
final class PlainSender {
  /** The messages to send. Each is asked for once, in order: its body first, then its key. */
  interface Messages {
    byte[] body(long number);

    byte @Nullable [] key(long number);
  }

  /** Sends are grouped in transactions of about this length. */
  record TransactionPlan(Transactions transactions, Duration length) {}

  private final Producer client;
  private final @Nullable TransactionPlan plan;
  private final PlainSendMeter meter;
  private final Clock clock;
  private volatile boolean hopeless;
  private boolean inTransaction;
  private long transactionStart;

  PlainSender(Producer client, @Nullable TransactionPlan plan, PlainSendMeter meter, Clock clock) {
    this.client = client;
    this.plan = plan;
    this.meter = meter;
    this.clock = clock;
  }

  /** Sends until the schedule ends or no send can succeed. Some may then still be in flight. */
  void run(LoadSchedule schedule, boolean paced, Messages messages) {
    LoadSchedule.Turns turns = schedule.turnsOf(0, 1);
    for (long number = 0; !hopeless && sendNext(turns, paced, messages, number); ) {
      number++;
    }
    if (plan != null && inTransaction) {
      commit(plan);
    }
  }

  private boolean sendNext(
      LoadSchedule.Turns turns, boolean paced, Messages messages, long number) {
    byte[] body = messages.body(number);
    byte[] key = messages.key(number);
    long due = turns.await();
    if (due == LoadSchedule.NEVER || (plan != null && !inTransaction && !begin(plan))) {
      return false;
    }
    long sent = paced ? clock.nanos() : due;
    client.send(0, key, body, null, new Send(meter.attempt(sent), body.length, due, sent));
    return plan == null || sent - transactionStart < plan.length().toNanos() || commit(plan);
  }

  private boolean begin(TransactionPlan plan) {
    Optional<SendError> error = plan.transactions().begin();
    error.ifPresent(meter::transactionFailed);
    transactionStart = clock.nanos();
    inTransaction = error.isEmpty();
    return inTransaction;
  }

  private boolean commit(TransactionPlan plan) {
    inTransaction = false;
    Optional<SendError> error = plan.transactions().commit();
    error.ifPresentOrElse(meter::transactionFailed, meter::committed);
    return error.isEmpty();
  }

  private final class Send implements Producer.Callback {
    private final boolean warmingUp;
    private final int bytes;
    private final long due;
    private final long sent;

    Send(boolean warmingUp, int bytes, long due, long sent) {
      this.warmingUp = warmingUp;
      this.bytes = bytes;
      this.due = due;
      this.sent = sent;
    }

    @Override
    public void acknowledged(int partition, long offset) {
      meter.acknowledged(warmingUp, bytes, due, sent, clock.nanos());
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      meter.unacknowledged(error);
      // One failure dooms a transaction. Otherwise a load rides out faults, once it has got going.
      if (plan != null || meter.neverGotGoing()) {
        hopeless = true;
      }
    }
  }
}
