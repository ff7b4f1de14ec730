package io.mqlab.engine.run;

import io.mqlab.ability.support.NodeAdvice;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.Run;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.Releases;
import io.mqlab.engine.judge.CheckOptions;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.record.DisconnectionFindings;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.workload.Peers;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.engine.workload.app.AppWorkload;
import io.mqlab.engine.workload.operation.OperationWorkload;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.engine.workload.queue.QueueWorkload;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one lifecycle, for one shard or many: start or connect, load with faults and monitors, heal,
 * drain, record. Only then is the folder judged.
 */
record Lifecycle(Run run, LoadControl.StressSearch stressSearch) {
  // A run that was stopped earlier still gets a short check of what it did.
  private static final Duration HURRIED_CHECK_TIME = Duration.ofSeconds(15);

  void onOwnCluster(Releases releases, Lab lab) {
    DiskGuard disks = DiskGuard.of(run.folder(), lab.dataFolder());
    conduct(teardown -> ClusterUnderTest.start(run, releases, lab, teardown), Peers.NONE, disks);
  }

  /**
   * Leaves {@code shard.json}, which holds what was seen, and {@code result.json} in the folder.
   */
  void conduct(Function<Teardown, ClusterUnderTest> opener, Peers peers, DiskGuard disks) {
    run.resolved().useClasses();
    Payloads payloads = Payloads.of(run.scenario().load().payload(), run.scenario().seed());
    Teardown teardown = new Teardown();
    ClusterUnderTest cluster;
    Map<String, String> settings;
    Observations.ClientsSeen clientsSeen;
    Observations.ClusterSeen clusterSeen;
    List<Finding> findings = new ArrayList<>();
    try {
      cluster = opener.apply(teardown);
      settings = withThoseOfNodes(cluster.session().settings());
      run.resolved().checkDurability(settings);
      WorkloadContext context = WorkloadContext.of(run, cluster, peers, disks);
      clientsSeen = runWorkload(context, payloads);
      clusterSeen = cluster.observe(context.watch(), run::scrub);
      findings.addAll(findingsOf(cluster.session(), clientsSeen));
    } catch (RuntimeException e) {
      peers.requestStop(run.scrub(Supervisor.describe(e)));
      throw e;
    } finally {
      run.progress().phase("Closing the clients and the cluster");
      teardown.close();
      for (String what : teardown.leftBehind()) {
        run.note("Warning: " + what);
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
            clientsSeen,
            clusterSeen,
            findings.stream().map(it -> it.withEvidence(run.scrub(it.evidence()))).toList(),
            files.isEmpty() ? null : files,
            run.resolved().describe(settings),
            MachineFacts.describe(cluster.environment()));
    run.folder().write(run.folder().shard(), Json.indented(seen) + "\n");
    judge(cluster.session());
  }

  /** The load with its faults and monitors, and then the healing and the drain. */
  private Observations.ClientsSeen runWorkload(WorkloadContext context, Payloads payloads) {
    Optional<Workload> operations = run.resolved().workload();
    if (operations.isPresent()) {
      return new OperationWorkload(context, operations.get()).perform();
    }
    if (run.scenario().app().isPresent()) {
      try (AppWorkload app = new AppWorkload(context, stressSearch)) {
        return app.perform();
      }
    }
    try (QueueWorkload queue = new QueueWorkload(context, payloads, stressSearch)) {
      return queue.perform();
    }
  }

  /** What only the plug-in can have noticed. */
  private Map<String, String> withThoseOfNodes(Map<String, String> shared) {
    Map<String, String> settings = new LinkedHashMap<>(shared);
    run.scenario().settings().ofSingleNodes().forEach(it -> settings.put(it.name(), it.value()));
    return settings;
  }

  private List<Finding> findingsOf(Session session, Observations.ClientsSeen clients) {
    Instant start = Instant.parse(clients.startedAt());
    List<Finding> findings = new ArrayList<>();
    session
        .ability(Disconnections.class)
        .ifPresent(it -> findings.addAll(DisconnectionFindings.of(it, start, clients.faults())));
    session.ability(Remarks.class).ifPresent(it -> findings.addAll(it.findings(start)));
    return findings.stream().map(it -> NodeAdvice.qualify(it, run.scenario().settings())).toList();
  }

  private void judge(Session session) {
    run.progress().phase("Checking the record");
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
