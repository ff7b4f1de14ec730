package io.mqlab.engine;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Session;
import io.mqlab.api.result.Finding;
import io.mqlab.api.result.RunResult;
import io.mqlab.api.settings.FileUse;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.engine.judge.Checking;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.load.Payloads;
import io.mqlab.engine.measure.DiskGuard;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.lab.host.Lab;
import io.mqlab.store.run.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one lifecycle, for one shard or many: start or connect, load with faults and monitors, heal,
 * drain, record. Only then is the folder judged.
 */
final class Lifecycle {
  // A run that was stopped earlier still gets a short check of what it did.
  private static final Duration HURRIED_CHECK_TIME = Duration.ofSeconds(15);

  private Lifecycle() {}

  static void onOwnCluster(Run run, Releases releases, Lab lab) {
    conduct(
        run,
        Peers.NONE,
        teardown -> Stage.start(run, releases, lab, teardown),
        DiskGuard.of(run.folder(), lab.dataFolder()));
  }

  static void conduct(Run run, Peers peers, Function<Teardown, Stage> opener, DiskGuard disks) {
    // A plug-in's libraries, such as JDBC drivers, are found through this. New threads inherit it.
    Thread.currentThread().setContextClassLoader(run.resolved().classes());
    Payloads payloads = Payloads.of(run.scenario().load().payload(), run.scenario().seed());
    Teardown teardown = new Teardown();
    Stage stage;
    Map<String, String> settings;
    Observations.ClientsSeen clients;
    Observations.ClusterSeen cluster;
    List<Finding> findings = new ArrayList<>();
    try {
      stage = opener.apply(teardown);
      settings = stage.session().settings();
      Optional<Workload> workload = run.resolved().workload();
      Rig rig;
      if (workload.isPresent()) {
        rig = new Rig(run, stage, peers, disks);
        clients = new OperationWorkload(rig, workload.get()).perform();
      } else {
        try (QueueRig queues = new QueueRig(run, stage, peers, payloads, disks)) {
          rig = queues;
          clients = new QueueWorkload(queues).perform();
        }
      }
      cluster = rig.clusterSeen();
      Instant start = Instant.parse(clients.startedAt());
      stage
          .session()
          .ability(Remarks.class)
          .ifPresent(it -> findings.addAll(it.findings(start, clients.faults())));
    } catch (RuntimeException e) {
      peers.complain(run.scrub(Rig.describe(e)));
      throw e;
    } finally {
      teardown.close();
      for (String what : teardown.leftBehind()) {
        run.progress().note("Warning: " + what);
        findings.add(new Finding("left-behind", Finding.Severity.WARNING, "cluster", what, null));
      }
    }
    List<FileUse> files = run.scenario().settings().files();
    Observations seen =
        new Observations(
            RunResult.FORMAT,
            peers.shard(),
            run.hexId(),
            RunPlan.of(run.resolved()),
            peers.worker().orElse(null),
            clients,
            cluster,
            findings.stream().map(it -> it.withEvidence(run.scrub(it.evidence()))).toList(),
            files.isEmpty() ? null : files,
            run.resolved().describe(settings),
            Machine.describe(stage.environment()));
    run.folder().write(run.folder().shard(), Json.indented(seen) + "\n");
    judge(run, stage.session());
  }

  private static void judge(Run run, Session session) {
    boolean hurried = run.interrupted().getAsBoolean();
    Checking checking =
        new Checking(
            run.resolved().workload().map(Workload::checkers).orElse(Map.of()),
            rule -> session instanceof OperationSession it ? it.explain(rule) : Optional.empty(),
            hurried ? HURRIED_CHECK_TIME : Checking.USUAL.timeLimit(),
            () -> !hurried && run.interrupted().getAsBoolean());
    try {
      run.folder().writeResult(Judge.of(RecordReader.read(run.folder()), checking));
    } catch (WrongCheckerException e) {
      throw new CannotRunException(
          "the clients' answers do not fit the workload: " + e.getMessage() + ".", e);
    }
  }
}
