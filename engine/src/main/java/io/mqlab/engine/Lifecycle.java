package io.mqlab.engine;

import io.mqlab.api.broker.Remarks;
import io.mqlab.api.result.Finding;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.workload.Workload;
import io.mqlab.engine.judge.Drift;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.judge.Observations;
import io.mqlab.engine.judge.ResourceRemarks;
import io.mqlab.engine.judge.Results;
import io.mqlab.engine.load.Payloads;
import io.mqlab.engine.measure.DiskGuard;
import io.mqlab.lab.host.Lab;
import io.mqlab.lab.remote.RemoteLab;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The one lifecycle: start or connect, load with faults and monitors, heal, drain, judge. */
final class Lifecycle {
  private Lifecycle() {}

  static void onOwnCluster(Run run, Releases releases, Lab lab) {
    conduct(
        run, () -> Stage.start(run, releases, lab), DiskGuard.of(run.folder(), lab.dataFolder()));
  }

  static void inVenue(Run run, Optional<Deployed> deployed, DiskGuard disks) {
    conduct(
        run,
        () ->
            deployed
                .map(it -> Stage.join(run, it))
                .orElseGet(() -> Stage.connect(run, (Target.Running) run.scenario().target())),
        disks);
  }

  static void onUsersCluster(Run run, Target.Running url, Optional<RemoteLab> hosts) {
    conduct(
        run,
        () -> hosts.map(it -> Stage.connect(run, url, it)).orElseGet(() -> Stage.connect(run, url)),
        DiskGuard.of(run.folder(), Optional.empty()));
  }

  private static Observations perform(Run run, Stage stage, Payloads payloads, DiskGuard disks) {
    Optional<Workload> workload = run.resolved().workload();
    if (workload.isPresent()) {
      return new OperationWorkload(new Rig(run, stage, disks), workload.get()).perform();
    }
    try (QueueRig rig = new QueueRig(run, stage, payloads, disks)) {
      return new QueueWorkload(rig).perform();
    }
  }

  private static void conduct(Run run, Supplier<Stage> opener, DiskGuard disks) {
    // A plug-in's libraries, such as JDBC drivers, are found through this. New threads inherit it.
    Thread.currentThread().setContextClassLoader(run.broker().getClass().getClassLoader());
    Payloads payloads = Payloads.of(run.scenario().load().payload(), run.scenario().seed());
    Stage stage = opener.get();
    Observations seen;
    Map<String, String> settings;
    List<Finding> further = new ArrayList<>();
    try (stage) {
      settings = stage.session().settings();
      seen = perform(run, stage, payloads, disks);
      Instant start = seen.start();
      stage
          .session()
          .ability(Remarks.class)
          .ifPresent(it -> further.addAll(it.findings(start, seen.faults())));
    } finally {
      stage.leftBehind().forEach(what -> run.progress().note("Warning: mqlab " + what));
    }
    further.addAll(Drift.in(run.scenario(), seen.phases(), run.folder()));
    further.addAll(ResourceRemarks.in(run.scenario(), seen.phases(), run.folder()));
    stage
        .leftBehind()
        .forEach(
            what ->
                further.add(
                    new Finding(
                        "left-behind",
                        Finding.Severity.WARNING,
                        "cluster",
                        "mqlab " + what,
                        null)));
    Judge judge = new Judge(run.scenario(), seen, further, run.resolved().secrets()::scrub);
    run.folder()
        .writeResult(
            Results.of(
                run.scenario(),
                seen,
                judge,
                run.hexId(),
                stage.session().client(),
                null,
                run.resolved().describe(settings),
                Machine.describe(stage.environment())));
  }
}
