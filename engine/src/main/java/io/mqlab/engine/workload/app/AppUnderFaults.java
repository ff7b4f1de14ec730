package io.mqlab.engine.workload.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.App;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.fault.AppTargets;
import io.mqlab.lab.relay.AppLinks;
import io.mqlab.lab.relay.RelayNetwork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;

/** Shows the application to the nemesis, and tells when it is at work again after a fault. */
final class AppUnderFaults implements AppTargets {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration BEFORE_EASING = Duration.ofSeconds(8);

  private final AppContext context;
  private final Instances instances;
  private final Feeder feeder;
  private final List<Outputs> outputs;
  private final AppLinks links;
  private final BooleanSupplier over;
  private volatile boolean gaveUp;

  AppUnderFaults(
      AppContext context,
      Instances instances,
      Feeder feeder,
      List<Outputs> outputs,
      AppLinks links,
      BooleanSupplier over) {
    this.feeder = feeder;
    this.outputs = outputs;
    this.context = context;
    this.instances = instances;
    this.links = links;
    this.over = over;
  }

  /**
   * Has the relay, if there is one, note which ids pass it. Call it before the application starts.
   */
  static Optional<AppLinks> follow(AppContext context, Instances instances) {
    AppLinks.Tap tap =
        (passage, bytes) -> {
          Mark mark =
              switch (passage) {
                case TO_APP -> Mark.DELIVERED;
                case TO_BROKER -> Mark.FORWARDED;
                case DROPPED -> Mark.DROPPED;
              };
          context.ids().find(ISO_8859_1.decode(bytes), it -> context.ledger().mark(it, mark));
        };
    return context
        .workload()
        .cluster()
        .targets()
        .network()
        .map(
            it ->
                ((RelayNetwork) it)
                    .follow(instances::processes, context.session().requests(), tap));
  }

  /** Whether it has had all of its time already, and did not recover. */
  boolean gaveUp() {
    return gaveUp;
  }

  @Override
  public List<AppInstance> instances() {
    return instances.all();
  }

  @Override
  public AppLinks links() {
    return links;
  }

  @Override
  public boolean takesPosts() {
    return context.app().input() instanceof App.Post;
  }

  @Override
  public boolean mustNotRepeat() {
    return !takesPosts() && context.workload().scenario().guarantee().forbidsDuplicates();
  }

  @Override
  public OptionalInt readers() {
    return context.app().reads().map(context.session()::readers).orElse(OptionalInt.empty());
  }

  @Override
  public boolean outOfReach() {
    return !context.app().topics().isEmpty() && !links.connected();
  }

  @Override
  public void withResultsWaiting(Runnable act) {
    outputs.forEach(it -> it.leaveWaiting(true));
    try {
      act.run();
    } finally {
      outputs.forEach(it -> it.leaveWaiting(false));
    }
  }

  @Override
  public Duration grace() {
    return instances.grace();
  }

  @Override
  public boolean awaitRecovery(long healedMs) {
    Duration patience = context.workload().scenario().drainTimeout();
    Deadline deadline = context.clock().after(patience);
    BooleanSupplier done = () -> over.getAsBoolean() || recoveredSince(healedMs);
    Map<Integer, Integer> atHeal = context.ledger().newestSeen();
    deadline.atMost(BEFORE_EASING).await(POLL_INTERVAL, done);
    // One that is at work and still behind would carry an ever longer backlog into the next fault.
    boolean ended =
        deadline.await(
            POLL_INTERVAL,
            () -> {
              feeder.ease(!context.ledger().newestSeen().equals(atHeal));
              return done.getAsBoolean();
            });
    feeder.ease(false);
    if (ended) {
      return !over.getAsBoolean();
    }
    gaveUp = true;
    context
        .supervisor()
        .cutShort(
            "the application had not caught up %s after a fault"
                .formatted(Words.seconds(patience.toMillis())));
    return false;
  }

  /** A lane has recovered once a newer message has come out of it, or while it has none waiting. */
  private boolean recoveredSince(long healedMs) {
    AppLedger ledger = context.ledger();
    Map<Integer, Integer> seen = ledger.newestSeen();
    Map<Integer, Integer> sent = ledger.newestAcknowledged();
    IntPredicate newer = message -> ledger.dueMs(message) >= healedMs;
    return seen.values().stream().anyMatch(newer::test)
        && seen.entrySet().stream()
            .allMatch(
                it -> newer.test(it.getValue()) || it.getValue().equals(sent.get(it.getKey())));
  }
}
