package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.Bottleneck;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.Percentiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a reader must know to take a run's figures rightly. None of it changes the verdict. */
final class Caveats {
  // Within this, two percentiles differ only as the clients' threads were scheduled.
  private static final double CLEARLY_MORE = 1.05;

  private final RecordedRun run;
  private final RunPlan plan;
  private final MessageAccount account;
  private final List<Finding> findings = new ArrayList<>();

  private Caveats(RecordedRun run, MessageAccount account) {
    this.run = run;
    this.plan = run.plan();
    this.account = account;
  }

  static List<Finding> of(RecordedRun run, MessageAccount account) {
    Caveats caveats = new Caveats(run, account);
    caveats.aboutSends();
    caveats.aboutLatency();
    caveats.aboutSetUp();
    caveats.aboutSafety();
    return caveats.findings;
  }

  private void aboutSends() {
    long errors = run.measured().unacknowledged();
    Finding.Severity severity = plan.faults().isEmpty() ? WARNING : INFO;
    String commonest = run.measured().commonestError();
    if (errors > 0 && !plan.queues()) {
      String what = " ended in an error, which neither throughput nor latency counts.";
      String evidence = Words.count(errors, "operation") + what + commonest;
      findings.add(new Finding("operation-errors", severity, "clients", evidence, null));
    } else if (errors > 0 && account.count(MessageCounts::acknowledged) > 0) {
      String sends = Words.count(account.count(MessageCounts::attempted), "send");
      String evidence =
          "%s of %s went unacknowledged, and are in neither throughput nor latency.%s"
              .formatted(Words.count(errors), sends, commonest);
      findings.add(new Finding("unacknowledged-sends", severity, "producers", evidence, null));
    }
    Observations.Sending sending = run.sending();
    if (sending.compression() != null && sending.compressionFlattered()) {
      warn(
          "payloads-repeat",
          "payloads",
          ("The payloads hold %s of distinct data, and a batch held %s. Repeats compress to almost"
                  + " nothing, so no ratio is given and throughput is too good.")
              .formatted(
                  Words.bytes(sending.distinctBytes()),
                  Words.bytes(sending.compression().batchBytes())),
          "Give --payload-file many more distinct lines.");
    }
    if (sending.overrunMs() > 0 && plan.mode() == Mode.BENCH) {
      inform(
          "load-extended",
          "load",
          "The load went on %s beyond --duration, so that every fault could run."
              .formatted(Words.seconds(sending.overrunMs())));
    }
  }

  private void aboutLatency() {
    long unsent = run.sending().unsent();
    if (unsent > 0) {
      warn(
          "rate-not-reached",
          "load",
          ("Latency counts each of the %s that never began with the time that it had waited by the"
                  + " end, so the true figures are worse still.")
              .formatted(Words.count(unsent, plan.queues() ? "message" : "operation")),
          plan.queues()
              ? "Lower --rate, or add --producers."
              : "Lower --rate, or raise --concurrency.");
    }
    if (plan.ratePerSecond() == null && plan.producers() > 0 && plan.mode() == Mode.BENCH) {
      warn(
          "latency-is-queueing",
          "latency",
          "At --rate max the client's buffer is kept full, so latency is mostly queueing.",
          "To measure latency, give a --rate below the throughput that this run reached.");
    }
    Latencies latencies = run.measured().measured().latencies();
    Percentiles publish = latencies.publish();
    Percentiles endToEnd = latencies.endToEnd();
    if (publish != null
        && endToEnd != null
        && account.undelivered() == 0
        && run.app() == null
        && (publish.p50Ms() > endToEnd.p50Ms() * CLEARLY_MORE
            || publish.p99Ms() > endToEnd.p99Ms() * CLEARLY_MORE)) {
      inform(
          "delivered-before-acknowledged",
          "latency",
          "Publish latency exceeds end-to-end latency because consumers got messages before the"
              + " producers got their acknowledgements. A broker may deliver at once, and"
              + " acknowledge only after it has stored a message, or several.");
    }
  }

  private void aboutSetUp() {
    Integer partitions = plan.partitions();
    if (partitions != null
        && run.cluster().keepsLog()
        && plan.mode() == Mode.BENCH
        && plan.consumers() > partitions) {
      warn(
          "idle-consumers",
          "consumers",
          "A group has %s and a topic only %s, so some may have read nothing."
              .formatted(
                  Words.count(plan.consumers(), "consumer"), Words.count(partitions, "partition")),
          "Raise --partitions.");
    }
    boolean cutsPower = plan.faults().stream().anyMatch(it -> it.needs(FaultKind.Need.POWER_CUT));
    if (plan.mode() == Mode.BENCH
        && (cutsPower || plan.faults().stream().anyMatch(it -> it.needs(FaultKind.Need.VOLUME)))) {
      warn(
          "not-a-real-disk",
          "figures",
          "For the faults' sake the nodes kept their data "
              + (cutsPower ? "in disk images" : "in memory")
              + ", so the figures are not those of a real disk.",
          null);
    }
    List<String> delays = plan.delays();
    String added = delays == null ? "" : "a delay of " + Words.list(delays);
    boolean relayed = Boolean.TRUE.equals(run.cluster().relayed());
    if (relayed) {
      inform(
          "relay",
          "figures",
          "mqlab's relay carried all the traffic"
              + (delays == null ? "" : ", and added " + added)
              + ". Its own cost is in the latency, and in mqlab's CPU.");
    } else if (delays != null) {
      inform("delay", "figures", "The hosts added " + added + ".");
    }
    if (plan.sharesMachine()) {
      inform(
          "shared-machine",
          "figures",
          "Brokers and clients shared one machine"
              + (relayed ? "" : " with no network between them")
              + (plan.mode() == Mode.VERIFY && plan.queues()
                  ? ", and the servers were tuned to start quickly. For speed, use bench."
                  : "."));
    }
  }

  /** What held the rate down, in a run that went flat out. */
  static Optional<Finding> limit(Bottleneck limit) {
    if (limit.resource() == Bottleneck.Resource.MQLAB) {
      String evidence =
          "mqlab itself was the bottleneck, so the broker can do more: " + limit.evidence() + ".";
      String remedy =
          "Add clients on a machine with more cores, add --workers, or use a cheaper --client.";
      return Optional.of(new Finding("client-bound", WARNING, "mqlab", evidence, remedy));
    }
    String evidence = "What limited the rate: " + limit.evidence() + ".";
    return limit.resource() == Bottleneck.Resource.UNKNOWN
        ? Optional.empty()
        : Optional.of(new Finding("limited-by-" + limit.resource(), INFO, "load", evidence, null));
  }

  private void aboutSafety() {
    Observations.ClusterSeen cluster = run.cluster();
    for (Map.Entry<String, String> crash : cluster.crashes().entrySet()) {
      String node = crash.getKey();
      warn("node-crashed", node, node + " stopped by itself: " + crash.getValue() + ".", null);
    }
    long removed = account.count(MessageCounts::removed);
    if (removed > 0 && run.app() == null) {
      warn(
          cluster.removalRules().isEmpty() ? "removed-by-retention" : "removed-by-rule",
          "topic",
          "The broker removed %s by %s before every group had read them."
              .formatted(Words.count(removed, "message"), cluster.remover()),
          "Keep messages longer, or add consumers.");
    }
    Advice.Cause unsafe = cluster.causes().get(Advice.Anomaly.ERASED);
    boolean testsSafety = plan.mode() == Mode.VERIFY || !plan.faults().isEmpty();
    if (unsafe != null && testsSafety && plan.queues() && account.losses().isEmpty()) {
      String evidence = "This run showed no loss, but another fault could cause some. ";
      warn("unsafe-settings", "settings", evidence + unsafe.mechanism(), unsafe.remedy());
    }
    for (FaultRecord fault : run.faults()) {
      if (fault.doubt() != null) {
        String evidence = "The fault " + fault.name() + " proves nothing: " + fault.doubt() + ".";
        warn("fault-in-doubt", fault.name(), evidence, null);
      } else if (cluster.showsLeaders()
          && fault.recoveryMs() == null
          && !plan.injected().isEmpty()
          && run.cutShort().isEmpty()) {
        warn(
            "no-recovery",
            fault.name(),
            "The cluster was not seen whole again after the fault " + fault.name() + " was healed.",
            "Look in the nodes' logs for why a replica stayed behind.");
      }
    }
  }

  private void inform(String rule, String subject, String evidence) {
    findings.add(new Finding(rule, INFO, subject, evidence, null));
  }

  private void warn(String rule, String subject, String evidence, @Nullable String remedy) {
    findings.add(new Finding(rule, WARNING, subject, evidence, remedy));
  }
}
