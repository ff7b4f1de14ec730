package io.mqlab.cli.kafkatools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.broker.Transactions;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** Simulates a client that has room for one record, at 1,000 records a second. */
class PlainSenderTest implements Clock, Producer, Transactions, PlainSendMeter.Listener {
  private static final SendError REFUSED = new SendError(SendError.Kind.REFUSED, "TooLarge", "");
  private static final long MS = 1_000_000;

  private final List<String> windows = new ArrayList<>();
  private LongFunction<Optional<SendError>> broker = number -> Optional.empty();
  private long now;
  private long sends;
  private int commitsLeft = Integer.MAX_VALUE;

  @Test
  void aStallHidesFromTheSendButNotFromTheSchedule() {
    broker =
        number -> {
          now += number == 1000 ? 3000 * MS : 0;
          return Optional.empty();
        };

    PlainSendMeter.Total total = run(10_000, 0, false).all();

    assertThat(total.fromSend().percentiles().p99Ms()).isEqualTo(0.1);
    assertThat(total.fromSend().percentiles().maxMs()).isCloseTo(3000, withinPercentage(1));
    assertThat(total.fromSchedule().percentiles().p99Ms()).isCloseTo(2910, withinPercentage(1));
  }

  @Test
  void theSteadyStateLeavesOutTheWarmUp() {
    PlainSendMeter.Summary summary = run(4000, 1500, false);

    assertThat(summary.all().fromSend().messages()).isEqualTo(4000);
    assertThat(summary.steady().orElseThrow().fromSend().bytes()).isEqualTo(2500 * 10);
    assertThat(summary.steady().orElseThrow().lengthNanos() / MS).isEqualTo(2499);
    assertThat(windows).containsExactly("1001", "steady 1001", "1000");
  }

  @Test
  void onlyCommittedRecordsCount() {
    commitsLeft = 2;

    PlainSendMeter.Summary summary = run(4000, 0, true);

    assertThat(summary.all().fromSend().messages()).isEqualTo(202);
    assertThat(summary.uncommitted()).isEqualTo(101);
    assertThat(summary.attempted()).isEqualTo(303);
    assertThat(summary.transactionError()).contains(REFUSED);
  }

  @Test
  void ridesOutFailuresOnceSomethingHasGone() {
    broker = number -> number > 0 && number <= 500 ? Optional.of(REFUSED) : Optional.empty();

    PlainSendMeter.Summary summary = run(2000, 0, false);

    assertThat(summary.all().fromSend().messages()).isEqualTo(1500);
    assertThat(summary.failed()).isEqualTo(500);
    assertThat(summary.unanswered()).isZero();
  }

  @Test
  void givesUpWhenNothingGoes() {
    broker = number -> Optional.of(REFUSED);

    assertThat(run(2000, 0, false).attempted()).isEqualTo(20);
  }

  private PlainSendMeter.Summary run(long records, long warmUp, boolean transactional) {
    LoadSchedule schedule = LoadSchedule.asFastAsPossible(records, this);
    schedule.changeRate(1000);
    PlainSendMeter meter =
        new PlainSendMeter(warmUp, Duration.ofSeconds(1), true, transactional, this);
    PlainSender.TransactionPlan plan =
        transactional ? new PlainSender.TransactionPlan(this, Duration.ofMillis(100)) : null;
    new PlainSender(this, plan, meter, this)
        .run(
            schedule,
            true,
            new PlainSender.Messages() {
              @Override
              public byte[] body(long number) {
                return new byte[10];
              }

              @Override
              public byte[] key(long number) {
                return null;
              }
            });
    return meter.finish(now);
  }

  @Override
  public void send(int topic, byte[] key, byte[] body, byte[] header, Callback callback) {
    now += MS / 10;
    broker
        .apply(sends++)
        .ifPresentOrElse(it -> callback.unacknowledged(0, it), () -> callback.acknowledged(0, 0));
  }

  @Override
  public Optional<SendError> commit() {
    return commitsLeft-- > 0 ? Optional.empty() : Optional.of(REFUSED);
  }

  @Override
  public void window(IntervalCounts acknowledged, long lengthNanos, boolean firstAfterWarmUp) {
    windows.add((firstAfterWarmUp ? "steady " : "") + acknowledged.messages());
  }

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public void pause(long nanos) {
    now += nanos;
  }

  @Override
  public Optional<SendError> begin() {
    return Optional.empty();
  }

  @Override
  public void firstOfItsKind(SendError error) {}

  @Override
  public Map<Integer, String> routes(int topic) {
    return Map.of();
  }

  @Override
  public Optional<Compression> compression() {
    return Optional.empty();
  }

  @Override
  public void close() {}
}
