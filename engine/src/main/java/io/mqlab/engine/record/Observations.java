package io.mqlab.engine.record;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code shard.json}: all that one process saw, beside its series and its ledger or
 * history. It holds no verdict and no secret.
 *
 * @param worker null in a run with no workers
 * @param findings what the plug-in remarked on, and what could not be tidied up
 */
public record Observations(
    int format,
    Shard shard,
    String runId,
    RunPlan plan,
    @Nullable Worker worker,
    ClientsSeen clients,
    ClusterSeen cluster,
    List<Finding> findings,
    @Nullable List<FileUse> files,
    Map<String, String> settings,
    Map<String, String> environment) {

  /**
   * A shard's place among the others.
   *
   * @param attempt the same for shards that ran together
   * @param clockError null if the clock could not be checked after the drain
   */
  public record Worker(long attempt, @Nullable ClockSkew clockError, long calendarOffsetNanos) {}

  /**
   * The clients' side of the run.
   *
   * @param cutShort why the run did not go on as planned
   * @param operations in a workload other than the queue
   * @param app in a run of the user's application
   */
  public record ClientsSeen(
      String startedAt,
      Phases phases,
      SavedMeasurements measured,
      Sending sending,
      Evidence evidence,
      @Nullable String cutShort,
      List<FaultRecord> faults,
      @Nullable StressResult stress,
      @Nullable BacklogResult backlog,
      @Nullable Operations operations,
      @Nullable AppSeen app) {

    public ClientsSeen with(AppSeen seen) {
      return new ClientsSeen(
          startedAt,
          phases,
          measured,
          sending,
          evidence,
          cutShort,
          faults,
          stress,
          backlog,
          operations,
          seen);
    }
  }

  /**
   * How the load went.
   *
   * @param startMs when messages could first flow
   * @param overrunMs how far the faults made it outlast its duration
   * @param unsent messages that fell due and were never sent
   * @param distinctBytes how much is sent before a payload repeats
   * @param wireBytes all that the producers wrote to their sockets
   * @param storedBytes all that the run added to one replica
   * @param refusal the broker's answer to a single send, asked for when nothing was acknowledged
   */
  public record Sending(
      long startMs,
      long overrunMs,
      long unsent,
      Producer.@Nullable Compression compression,
      long distinctBytes,
      @Nullable Long wireBytes,
      @Nullable Long storedBytes,
      @Nullable String refusal) {

    /** A sender that is a little behind at the end has this long to finish what was due. */
    public static final Duration GRACE = Duration.ofSeconds(1);

    /** Of a load that has no payloads of its own. */
    public Sending(long startMs, long unsent) {
      this(startMs, 0, unsent, null, 0, null, null, null);
    }

    /** Whether payloads repeat within a batch, where they compress to almost nothing. */
    public boolean compressionFlattered() {
      return compression != null && compression.batchBytes() > distinctBytes;
    }
  }

  /**
   * What the history of a workload of single operations does not say.
   *
   * @param workEndNanos when the load's last operation had ended, and no final one had begun
   * @param writes the kinds of operation that show that writes go on
   * @param unfinished why the final operations were not all done
   */
  public record Operations(
      Map<String, OperationResult.Counts> functions,
      long workEndNanos,
      List<String> writes,
      @Nullable String unfinished) {
    public OperationResult.Counts total() {
      return new OperationResult("", functions, List.of()).total();
    }
  }

  /**
   * The cluster's side of the run.
   *
   * @param keepsLog whether a last read of the log is possible on this broker
   * @param unconfirmed whether the producers asked for no acknowledgement
   * @param crashes for each node that ended by itself, its last complaint
   * @param removalRules what the broker said that it had removed messages by
   * @param causes the settings in force that allow an anomaly
   * @param relayed true if mqlab's relay carried the traffic
   */
  public record ClusterSeen(
      String client,
      int brokers,
      boolean showsLeaders,
      boolean keepsLog,
      boolean unconfirmed,
      List<NodeTimeline> nodes,
      Map<String, String> crashes,
      List<String> removalRules,
      Map<Advice.Anomaly, Advice.Cause> causes,
      @Nullable Boolean relayed) {

    /** What took the messages that count as removed. */
    public String remover() {
      return removalRules.isEmpty() ? "retention" : Words.list(removalRules);
    }

    /** What a message is called once its send has succeeded. */
    public String sentMessage() {
      return unconfirmed ? "sent message" : "acknowledged message";
    }

    public Optional<Advice.Cause> causeOf(Advice.Anomaly anomaly) {
      return Optional.ofNullable(causes.get(anomaly));
    }
  }
}
