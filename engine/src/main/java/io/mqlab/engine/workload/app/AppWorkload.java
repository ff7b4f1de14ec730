package io.mqlab.engine.workload.app;

import io.mqlab.api.app.AppSession;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.app.AppFiles;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.workload.FaultDriver;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.Monitors;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.engine.workload.queue.QueueLoadControl;
import io.mqlab.lab.relay.AppLinks;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A run of the user's application, from its start to the last look for its results. */
public final class AppWorkload implements AutoCloseable {
  // Before the first fault, to show what it drops on purpose.
  private static final Duration CALM = Duration.ofSeconds(3);
  private static final Duration STOP_TIME = Duration.ofSeconds(45);

  private final WorkloadContext workload;
  private final AppContext context;
  private final Scenario scenario;
  private final App app;
  private final LoadControl.StressSearch search;
  private final Teardown teardown = new Teardown();
  private final Instances instances;
  private final Optional<AppLinks> links;
  private final List<Outputs> outputs = new ArrayList<>();
  private List<FaultRecord> injected = List.of();
  private @Nullable StressResult stress;
  private OptionalDouble loweredRate = OptionalDouble.empty();
  private boolean gaveUp;

  public AppWorkload(WorkloadContext workload, LoadControl.StressSearch search) {
    this.workload = workload;
    this.context = AppContext.of(workload);
    this.scenario = workload.scenario();
    this.app = context.app();
    this.search = search;
    this.instances = new Instances(context);
    teardown.add(instances::close);
    this.links = AppUnderFaults.follow(context, instances);
  }

  public Observations.ClientsSeen perform() {
    Feeder feeder = new Feeder(context, input());
    teardown.add(feeder::close);
    followOutputs();
    LagWatch lag = new LagWatch(context);
    teardown.add(lag::close);
    workload
        .run()
        .progress()
        .begin(
            "Starting the application in "
                + app.folder()
                + ", and waiting for a first message to come through it");
    instances.start();
    long startedMs = context.steadyClock().millis();
    Optional<FirstMessage.Through> through = new FirstMessage(context, instances, feeder).await();
    AppSeen.Idle idle =
        through.isPresent() ? null : idle(feeder, context.steadyClock().millis() - startedMs);
    through.ifPresent(any -> loweredRate = FittingRate.find(context, feeder));
    AppDrain drain = new AppDrain(context, instances, outputs);
    try (Monitors monitors = new Monitors(workload, () -> true, Optional.empty())) {
      workload.gauges().include(lag);
      long loadEndMs = 0;
      Observations.Sending sending = new Observations.Sending(0, 0);
      if (through.isPresent()) {
        boolean held = scenario.faults().any() || scenario.mode() == Mode.STRESS;
        LoadSchedule schedule = new LoadSchedule(scenario.load(), held, workload.clock());
        loweredRate.ifPresent(schedule::changeRate);
        loadEndMs = carryLoad(schedule, feeder, through.get());
        sending = sending(schedule, feeder);
        if (feeder.leftOut() > 0) {
          double share =
              (double) feeder.attempted() / (double) (feeder.attempted() + feeder.leftOut());
          loweredRate =
              OptionalDouble.of(
                  share * loweredRate.orElse(scenario.load().ratePerSecond().orElseThrow()));
        }
        workload.run().progress().begin("Draining");
        context.supervisor().await(scenario.drainTimeout(), feeder::allAnswered);
        workload.heal();
        drain.await(
            feeder,
            through.get(),
            gaveUp ? Duration.ZERO : scenario.drainTimeout(),
            injected.stream().mapToLong(FaultRecord::endMs).max().orElse(0));
      }
      feeder.close();
      AppSeen.Ending ending = drain.finish(through.isPresent());
      Observations.ClientsSeen seen =
          monitors.finish(
              loadEndMs, sending, () -> Evidence.of(false), injected, stress, null, null);
      AppFiles.write(context.ledger(), context.ids(), workload.run().folder());
      return seen.with(observe(idle, ending));
    }
  }

  @Override
  public void close() {
    teardown.close();
  }

  private AppSession.Input input() {
    return app.input() instanceof App.Post post
        ? new HttpInput(post.url(), instances, name -> links.ifPresent(it -> it.committed(name)))
        : context.session().input(app.reads().orElseThrow());
  }

  private void followOutputs() {
    outputs.add(
        app.output() instanceof App.Results results
            ? new ListedOutputs(context, instances, results.command())
            : new TopicOutputs(context, app.writes(), /* deadLetters= */ false));
    app.deadLetters()
        .ifPresent(
            it -> outputs.add(new TopicOutputs(context, List.of(it), /* deadLetters= */ true)));
    for (Outputs output : outputs) {
      teardown.add(output::close);
      output.follow();
    }
  }

  /** Sees the load to its end, and returns when that was. */
  private long carryLoad(LoadSchedule schedule, Feeder feeder, FirstMessage.Through start) {
    SendWindow window = new SendWindow(context, start);
    BooleanSupplier room =
        () -> scenario.load().ratePerSecond().isPresent() || window.await(schedule);
    ThreadSet sender = context.threads();
    context.ledger().beginLoad();
    sender.start("producer", () -> feeder.run(schedule, room));
    FaultDriver faults = new FaultDriver(workload, schedule, (started, name, nodes) -> {});
    Optional<AppUnderFaults> targets =
        links.map(it -> new AppUnderFaults(context, instances, feeder, outputs, it, faults::over));
    long endMs;
    try (faults) {
      targets.ifPresent(
          it -> faults.start(workload.cluster().targets(), it, CALM.plus(start.latency())));
      if (scenario.mode() == Mode.STRESS) {
        stress = search.run(scenario, new QueueLoadControl(workload, schedule, feeder::attempted));
        schedule.endNow();
      }
      endMs = workload.awaitEndOfLoad(schedule, sender::ended);
    } finally {
      schedule.endNow();
      sender.awaitEnd(workload.clock().after(STOP_TIME));
    }
    context.ledger().endLoad();
    injected = faults.records();
    gaveUp = targets.filter(AppUnderFaults::gaveUp).isPresent();
    return endMs;
  }

  private Observations.Sending sending(LoadSchedule schedule, Feeder feeder) {
    boolean steady = context.supervisor().cutShort().isEmpty() && stress == null;
    long unsent =
        steady
            ? schedule.unsent(feeder.attempted() + feeder.leftOut(), workload.meter().neverSent())
            : 0;
    return new Observations.Sending(
        0, injected.isEmpty() ? 0 : schedule.overrunMs(), unsent, null, 0, null, null, null);
  }

  private AppSeen.Idle idle(Feeder feeder, long waitedMs) {
    OptionalInt readers = app.reads().map(context.session()::readers).orElse(OptionalInt.empty());
    return new AppSeen.Idle(
        waitedMs,
        links.map(AppLinks::connected).orElse(null),
        readers.isPresent() ? readers.getAsInt() : null,
        feeder.lastError().map(it -> context.secrets().scrub(it.toString())).orElse(null),
        outputs.get(0).items(),
        instances.all().stream()
            .flatMap(it -> context.session().likelyCause(it.log().end()).stream())
            .findFirst()
            .orElse(null));
  }

  private AppSeen observe(AppSeen.@Nullable Idle idle, AppSeen.Ending ending) {
    return new AppSeen(
        app.reads().orElse(null),
        app.writes(),
        app.deadLetters().orElse(null),
        app.message().ids(),
        context.session().keepsLog(),
        instances.observe(),
        idle,
        ending,
        outputs.get(0) instanceof ListedOutputs listed ? listed.observe() : null,
        loweredRate.isPresent() ? loweredRate.getAsDouble() : null);
  }
}
