package io.mqlab.engine.run;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.Releases;
import io.mqlab.engine.judge.CheckOptions;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.record.DisconnectionFindings;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.run.shard.Peers;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.engine.workload.operation.OperationWorkload;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.engine.workload.queue.QueueClients;
import io.mqlab.engine.workload.queue.QueueWorkload;
import io.mqlab.lab.host.Lab;
import io.mqlab.result.run.RunResult;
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
        teardown -> ClusterUnderTest.start(run, releases, lab, teardown),
        DiskGuard.of(run.folder(), lab.dataFolder()));
  }

  static void conduct(
      Run run, Peers peers, Function<Teardown, ClusterUnderTest> opener, DiskGuard disks) {
    // A plug-in's libraries, such as JDBC drivers, are found through this. New threads inherit it.
    Thread.currentThread().setContextClassLoader(run.resolved().classes());
    Payloads payloads = Payloads.of(run.scenario().load().payload(), run.scenario().seed());
    Teardown teardown = new Teardown();
    ClusterUnderTest clusterUnderTest;
    Map<String, String> settings;
    Observations.ClientsSeen clients;
    Observations.ClusterSeen cluster;
    List<Finding> findings = new ArrayList<>();
    try {
      clusterUnderTest = opener.apply(teardown);
      settings = clusterUnderTest.session().settings();
      Optional<Workload> workload = run.resolved().workload();
      WorkloadContext context;
      if (workload.isPresent()) {
        context = new WorkloadContext(run, clusterUnderTest, peers, disks);
        clients = new OperationWorkload(context, workload.get()).perform();
      } else {
        try (QueueClients queues =
            new QueueClients(run, clusterUnderTest, peers, payloads, disks)) {
          context = queues;
          clients = new QueueWorkload(queues).perform();
        }
      }
      cluster = context.clusterSeen();
      Instant start = Instant.parse(clients.startedAt());
      clusterUnderTest
          .session()
          .ability(Disconnections.class)
          .ifPresent(it -> findings.addAll(DisconnectionFindings.of(it, start, clients.faults())));
      clusterUnderTest
          .session()
          .ability(Remarks.class)
          .ifPresent(it -> findings.addAll(it.findings(start)));
    } catch (RuntimeException e) {
      peers.complain(run.scrub(WorkloadContext.describe(e)));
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
            MachineFacts.describe(clusterUnderTest.environment()));
    run.folder().write(run.folder().shard(), Json.indented(seen) + "\n");
    judge(run, clusterUnderTest.session());
  }

  private static void judge(Run run, Session session) {
    boolean hurried = run.interrupted().getAsBoolean();
    CheckOptions options =
        new CheckOptions(
            run.resolved().workload().map(Workload::checkers).orElse(Map.of()),
            rule -> session instanceof OperationSession it ? it.explain(rule) : Optional.empty(),
            hurried ? HURRIED_CHECK_TIME : CheckOptions.USUAL.timeLimit(),
            () -> !hurried && run.interrupted().getAsBoolean());
    try {
      run.folder().writeResult(Judge.of(RecordReader.read(run.folder()), options));
    } catch (WrongCheckerException e) {
      throw new CannotRunException(
          "the clients' answers do not fit the workload: " + e.getMessage() + ".", e);
    }
  }
}
