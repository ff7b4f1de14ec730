package io.mqlab.engine.up;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.control.FaultRequest;
import io.mqlab.lab.fault.ClientTargets;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.lab.fault.ManualSchedule;
import io.mqlab.lab.fault.Nemesis;
import io.mqlab.lab.fault.RunHooks;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Carries out the orders of {@code mqlab fault}, and watches the cluster for them. */
final class RequestedFaults implements RunHooks {
  private static final Duration POLL_DURING_FAULTS = Duration.ofMillis(200);
  private static final Duration POLL_WHEN_CALM = Duration.ofSeconds(2);

  private final UpRequest request;
  private final TopicWatch topics;
  private final ClusterWatch watch;
  private final Progress.Listener progress;
  private final Clock clock;
  private final Nemesis nemesis;
  private final ManualSchedule schedule;
  private volatile boolean viewWanted;
  private volatile boolean over;

  RequestedFaults(
      UpRequest request,
      Lab lab,
      FaultTargets targets,
      TopicWatch topics,
      Progress.Listener progress,
      Clock clock) {
    Scenario scenario = request.resolved().scenario();
    this.request = request;
    this.topics = topics;
    this.watch = topics.nodes();
    this.progress = progress;
    this.clock = clock;
    this.nemesis =
        new Nemesis(
            scenario.faults(),
            scenario.cluster().timeouts(),
            scenario.seed(),
            targets,
            this,
            clock);
    this.schedule = new ManualSchedule(nemesis, () -> request.relayObstacle().or(lab::failure));
  }

  /** Polls until the end: often while a fault waits on the cluster, and else seldom. */
  void watch() {
    while (!over) {
      viewWanted = false;
      topics.poll();
      clock.after(POLL_DURING_FAULTS).sleep();
      clock.after(POLL_WHEN_CALM).await(() -> over || viewWanted || !topics.whole());
    }
  }

  void handle(FaultRequest faultRequest, Consumer<String> tell, BooleanSupplier gone) {
    Broker broker = request.resolved().broker();
    if (faultRequest.topic().isPresent() && !broker.hasQueues()) {
      throw new BadInputException("--topic: this means nothing for " + broker.name() + ".");
    }
    Map<String, String> options = new HashMap<>(request.faultOptions());
    options.putAll(faultRequest.options());
    schedule.play(
        faultRequest.parse(),
        options,
        new ManualSchedule.Caller() {
          private Optional<String> whoseRoles = Optional.empty();

          @Override
          public void before(Step step) {
            boolean follows =
                broker.hasQueues()
                    && (faultRequest.topic().isPresent() || ManualSchedule.needsLeader(step));
            whoseRoles =
                follows ? Optional.of(topics.follow(faultRequest.topic())) : Optional.empty();
          }

          @Override
          public void tell(String text) {
            tell.accept(text + whoseRoles.map(" "::concat).orElse(""));
            whoseRoles = Optional.empty();
          }

          @Override
          public boolean gone() {
            return gone.getAsBoolean();
          }
        });
  }

  /**
   * Ends the nodes' timelines, and the faults that are in force. It passes on a fault's failure.
   */
  void end() {
    watch.endTimelines();
    over = true;
    schedule.close();
  }

  List<FaultRecord> records() {
    return nemesis.records();
  }

  @Override
  public Optional<Leaders.View> viewSince(long millis) {
    viewWanted = true;
    return watch.viewSince(millis);
  }

  @Override
  public List<Failover> failoversSince(long millis) {
    viewWanted = true;
    return watch.failoversSince(millis);
  }

  @Override
  public boolean canSeeLeaders() {
    return true;
  }

  @Override
  public Duration afterFailover() {
    return request.resolved().broker().afterFailover();
  }

  @Override
  public ClientTargets producers() {
    return ClientTargets.NONE;
  }

  @Override
  public ClientTargets consumers() {
    return ClientTargets.NONE;
  }

  @Override
  public boolean over() {
    return over;
  }

  @Override
  public boolean hasLoad() {
    return false;
  }

  @Override
  public boolean loadLastsUntil(long millis) {
    return !over;
  }

  @Override
  public void releaseLoad(long notBeforeMillis) {}

  @Override
  public void faultStarted(FaultKind kind, List<String> nodes) {
    viewWanted = true;
    watch.partitioned(kind.needs(FaultKind.Need.PARTITION) ? nodes : List.of(), true);
  }

  @Override
  public void faultEnded(FaultKind kind, List<String> nodes) {
    watch.partitioned(kind.needs(FaultKind.Need.PARTITION) ? nodes : List.of(), false);
  }

  @Override
  public void announce(String event) {
    watch.refresh();
    if (!over) {
      progress.note("At " + Words.seconds(clock.millis()) + ", " + event);
    }
  }
}
